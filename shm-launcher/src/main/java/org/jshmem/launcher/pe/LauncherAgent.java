package org.jshmem.launcher.pe;

import java.lang.instrument.Instrumentation;
import java.lang.reflect.Method;
import java.util.Arrays;
import org.jshmem.launcher.exit.StartException;
import org.jspecify.annotations.Nullable;

/** Runs a jar's {@code Launcher-Agent-Class} before its {@code main}, as {@code java -jar} does. */
public final class LauncherAgent {
    private static @Nullable Instrumentation instrumentation;

    private LauncherAgent() {}

    /** The JVM calls this. The jar's agent runs later, once the PE can report its failure. */
    public static void premain(String options, Instrumentation given) {
        instrumentation = given;
    }

    static void run(String className) throws ReflectiveOperationException {
        try {
            Class<?> agent = ClassLoader.getSystemClassLoader().loadClass(className);
            Method method = agentMain(agent);
            method.setAccessible(true);
            method.invoke(null, Arrays.copyOf(new Object[] {"", instrumentation}, method.getParameterCount()));
        } catch (ClassNotFoundException | NoSuchMethodException e) {
            throw new StartException(
                    "the jar's Launcher-Agent-Class, " + className + ", must exist and have an agentmain method", e);
        }
    }

    private static Method agentMain(Class<?> agent) throws NoSuchMethodException {
        try {
            return agent.getDeclaredMethod("agentmain", String.class, Instrumentation.class);
        } catch (NoSuchMethodException e) {
            return agent.getDeclaredMethod("agentmain", String.class);
        }
    }
}
