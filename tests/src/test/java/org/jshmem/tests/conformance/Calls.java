package org.jshmem.tests.conformance;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * Calls a public method by its name. The six element types share names but no supertype, so this is what lets one
 * contract cover them all. A value must have exactly its parameter's type, but that an {@code int} fits a {@code long}.
 */
final class Calls {
    /** Stands for one or more arguments. */
    interface Arguments {
        List<Object> arguments();
    }

    private record Signature(Class<?> owner, String name, List<Class<?>> arguments) {}

    private static final Map<Signature, Method> METHODS = new ConcurrentHashMap<>();

    private Calls() {}

    static Object call(Object target, String name, Object... arguments) {
        List<Object> flat = new ArrayList<>();
        for (Object argument : arguments) {
            flat.addAll(argument instanceof Arguments several ? several.arguments() : List.of(argument));
        }
        List<Class<?>> types = flat.stream().<Class<?>>map(Object::getClass).toList();
        Method method = METHODS.computeIfAbsent(new Signature(target.getClass(), name, types), Calls::find);
        try {
            return method.invoke(target, flat.toArray());
        } catch (InvocationTargetException e) {
            if (e.getCause() instanceof RuntimeException thrown) {
                throw thrown;
            }
            throw new IllegalStateException(e);
        } catch (IllegalAccessException e) {
            throw new LinkageError(method + " cannot be reached by reflection", e);
        }
    }

    private static Method find(Signature wanted) {
        return Stream.of(wanted.owner().getMethods())
                .filter(method -> method.getName().equals(wanted.name()) && widenings(method, wanted) >= 0)
                .min(Comparator.comparingInt(method -> widenings(method, wanted)))
                .orElseThrow(() -> new AssertionError("no public method fits " + wanted));
    }

    /** How many arguments have to be widened, or -1 if the method does not take them. */
    private static int widenings(Method method, Signature wanted) {
        Class<?>[] parameters = method.getParameterTypes();
        if (parameters.length != wanted.arguments().size()) {
            return -1;
        }
        int widened = 0;
        for (int i = 0; i < parameters.length; i++) {
            Class<?> argument = wanted.arguments().get(i);
            Class<?> boxed =
                    java.lang.invoke.MethodType.methodType(parameters[i]).wrap().returnType();
            if (parameters[i] == long.class && argument == Integer.class) {
                widened++;
            } else if (!boxed.isAssignableFrom(argument)) {
                return -1;
            }
        }
        return widened;
    }
}
