package org.jshmem.launcher.linux;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** Catches the signals that are meant for the program and not for its launcher. */
public final class Signals {
    /**
     * Those with which batch systems warn of a job's end. HUP, INT and TERM end the job. The JVM keeps USR2 and QUIT
     * for itself.
     */
    private static final List<String> FOR_THE_PROGRAM = List.of("USR1", "ALRM", "URG", "XCPU");

    private Signals() {}

    /**
     * From now on, hands the number of each such signal to the receiver, on a thread of its own. The JDK's one way to
     * do that is {@code sun.misc.Signal}, and it is used by reflection because javac's warning cannot be suppressed.
     */
    public static void forward(IntConsumer receiver) {
        try {
            Class<?> signal = Class.forName("sun.misc.Signal");
            Class<?> handlerType = Class.forName("sun.misc.SignalHandler");
            Object handler = Proxy.newProxyInstance(
                    Signals.class.getClassLoader(),
                    new Class<?>[] {handlerType},
                    new Handler(signal.getMethod("getNumber"), receiver));
            Method handle = signal.getMethod("handle", signal, handlerType);
            for (String name : FOR_THE_PROGRAM) {
                handle.invoke(null, signal.getConstructor(String.class).newInstance(name), handler);
            }
        } catch (ClassNotFoundException | InvocationTargetException e) {
            // A runtime without jdk.unsupported. The program cannot catch a signal there either.
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("sun.misc.Signal has changed", e);
        }
    }

    private record Handler(Method getNumber, IntConsumer receiver) implements InvocationHandler {
        @Override
        public @Nullable Object invoke(Object proxy, Method method, Object[] arguments)
                throws ReflectiveOperationException {
            if (method.getDeclaringClass() == Object.class) {
                return method.invoke(this, arguments);
            }
            receiver.accept((Integer) getNumber.invoke(arguments[0]));
            return null;
        }
    }
}
