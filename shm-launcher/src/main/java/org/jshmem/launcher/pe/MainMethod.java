package org.jshmem.launcher.pe;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import org.jshmem.launcher.exit.StartException;
import org.jspecify.annotations.Nullable;

/** A program's {@code main}, chosen as {@code java} does (JLS 12.1.4): static or not, with arguments or without. */
record MainMethod(Class<?> type, Method method) {
    /** Takes the first of the classes that has a main method, or throws a {@link StartException}. */
    static MainMethod find(String[] classNames) {
        for (String className : classNames) {
            try {
                Class<?> type = Class.forName(className.replace('/', '.'), false, ClassLoader.getSystemClassLoader());
                Method method = in(type);
                if (method != null) {
                    return new MainMethod(type, method);
                }
            } catch (ClassNotFoundException e) {
                throw new StartException(
                        "there is no class " + className + " on the class path: check its name, its package and the"
                                + " path",
                        e);
            } catch (LinkageError e) {
                throw new StartException("cannot load class " + className + ": " + e, e);
            }
        }
        throw new StartException("class " + classNames[classNames.length - 1] + " has no main method: give it a"
                + " 'void main()' or a 'public static void main(String[] args)'");
    }

    void invoke(String[] args) throws ReflectiveOperationException {
        Class.forName(type.getName(), true, type.getClassLoader()); // The method may be a superclass's.
        method.setAccessible(true);
        if (Modifier.isStatic(method.getModifiers()) && method.getParameterCount() == 1) {
            invokeStatic(args);
            return;
        }
        Object receiver =
                Modifier.isStatic(method.getModifiers()) ? null : constructor().newInstance();
        if (method.getParameterCount() == 0) {
            method.invoke(receiver);
        } else {
            method.invoke(receiver, (Object) args);
        }
    }

    /** For the usual kind, a method handle is ready made, where reflection would first generate four classes. */
    private void invokeStatic(String[] args) throws ReflectiveOperationException {
        MethodHandle handle = MethodHandles.lookup().unreflect(method);
        try {
            handle.invokeExact(args);
        } catch (Throwable thrown) {
            throw new InvocationTargetException(thrown);
        }
    }

    private Constructor<?> constructor() {
        String rule = "the main method of " + type.getName() + " must be static, or its class ";
        if (Modifier.isAbstract(type.getModifiers())) {
            throw new StartException(rule + "must not be abstract");
        }
        try {
            Constructor<?> constructor = type.getDeclaredConstructor();
            constructor.setAccessible(true);
            return constructor;
        } catch (NoSuchMethodException e) {
            throw new StartException(rule + "needs a constructor without parameters", e);
        }
    }

    /** A public method comes first, because a look at the others loads every class that their signatures name. */
    private static @Nullable Method in(Class<?> type) {
        Method method = publicMain(type, String[].class);
        method = method != null ? method : anyMain(type, String[].class);
        method = isValid(method) ? method : anyMain(type);
        return isValid(method) ? method : null;
    }

    private static boolean isValid(@Nullable Method method) {
        return method != null && method.getReturnType() == void.class && !Modifier.isPrivate(method.getModifiers());
    }

    private static @Nullable Method anyMain(Class<?> type, Class<?>... parameters) {
        for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
            for (Method method : owner.getDeclaredMethods()) {
                if (method.getName().equals("main") && Arrays.equals(method.getParameterTypes(), parameters)) {
                    return method;
                }
            }
        }
        return publicMain(type, parameters); // An interface's default method.
    }

    private static @Nullable Method publicMain(Class<?> type, Class<?>... parameters) {
        try {
            return type.getMethod("main", parameters);
        } catch (NoSuchMethodException e) {
            return null;
        }
    }
}
