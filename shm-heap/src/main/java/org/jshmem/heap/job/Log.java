package org.jshmem.heap.job;

import org.slf4j.LoggerFactory;

/**
 * Diagnostics that the user has asked for. They go to the program's SLF4J provider. They go to standard error if the
 * program has no SLF4J, or no provider: {@code LoggerFactory} would then print a warning and drop them.
 */
public final class Log {
    private Log() {}

    /** Logs one decision. Callers ask first whether the job is verbose, so that a quiet job never loads SLF4J. */
    public static void decision(String source, String message) {
        if (hasProvider() && linkSlf4j()) {
            LoggerFactory.getLogger("org.jshmem").info("{}: {}", source, message);
        } else {
            System.err.println("jshmem: " + source + ": " + message);
        }
    }

    private static boolean hasProvider() {
        return System.getProperty("slf4j.provider") != null
                || ClassLoader.getSystemResource("META-INF/services/org.slf4j.spi.SLF4JServiceProvider") != null
                || ClassLoader.getSystemResource("org/slf4j/impl/StaticLoggerBinder.class") != null;
    }

    /** Returns false if there is no SLF4J. As a named module, this one has to ask before it reads the class path. */
    private static boolean linkSlf4j() {
        try {
            Class<?> factory = Class.forName("org.slf4j.LoggerFactory");
            Log.class.getModule().addReads(factory.getModule());
            return true;
        } catch (ClassNotFoundException e) {
            return false;
        }
    }
}
