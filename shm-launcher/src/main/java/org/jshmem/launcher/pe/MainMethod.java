package org.jshmem.launcher.pe;

import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import org.jshmem.launcher.exit.StartException;
import org.jspecify.annotations.Nullable;

/** A program's {@code main}, chosen as {@code java} does: static or not, with arguments or without. */
record MainMethod(Class<?> type, Method method) {
    /** Throws a {@link StartException} if the class or the method is not there. */
    static MainMethod find(String className) {
        try {
            Class<?> type = Class.forName(className.replace('/', '.'), false, ClassLoader.getSystemClassLoader());
            Method method = declared(type, String[].class);
            method = method != null ? method : declared(type);
            if (method == null) {
                throw new StartException("class " + className + " has no main method: give it a 'void main()' or a"
                        + " 'public static void main(String[] args)'");
            }
            return new MainMethod(type, method);
        } catch (ClassNotFoundException e) {
            throw new StartException(
                    "there is no class " + className + " on the class path: check its name, its package and the path",
                    e);
        } catch (LinkageError e) {
            throw new StartException("cannot load class " + className + ": " + e, e);
        }
    }

    void invoke(String[] args) throws ReflectiveOperationException {
        Class.forName(type.getName(), true, type.getClassLoader()); // The method may be a superclass's.
        method.setAccessible(true);
        Object receiver =
                Modifier.isStatic(method.getModifiers()) ? null : constructor().newInstance();
        if (method.getParameterCount() == 0) {
            method.invoke(receiver);
        } else {
            method.invoke(receiver, (Object) args);
        }
    }

    private Constructor<?> constructor() {
        try {
            Constructor<?> constructor = type.getDeclaredConstructor();
            constructor.setAccessible(true);
            return constructor;
        } catch (NoSuchMethodException e) {
            throw new StartException(
                    "the main method of " + type.getName() + " must be static, or its class needs a constructor"
                            + " without parameters",
                    e);
        }
    }

    private static @Nullable Method declared(Class<?> type, Class<?>... parameters) {
        for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
            Method method = among(owner.getDeclaredMethods(), parameters);
            if (method != null) {
                return method;
            }
        }
        return among(type.getMethods(), parameters); // An interface's default method.
    }

    private static @Nullable Method among(Method[] methods, Class<?>[] parameters) {
        for (Method method : methods) {
            if (method.getName().equals("main")
                    && method.getReturnType() == void.class
                    && !Modifier.isPrivate(method.getModifiers())
                    && Arrays.equals(method.getParameterTypes(), parameters)) {
                return method;
            }
        }
        return null;
    }
}
