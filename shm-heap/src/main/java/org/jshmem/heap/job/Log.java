package org.jshmem.heap.job;

import org.slf4j.LoggerFactory;

/**
 * Diagnostics that the user has asked for. They go to the program's SLF4J provider, or to standard error where there
 * is none: {@code LoggerFactory} would then print a warning and drop them.
 */
public final class Log {
    private Log() {}

    /** Logs one decision. Callers ask first whether the job is verbose, so that a quiet job never loads SLF4J. */
    public static void decision(String source, String message) {
        if (hasProvider()) {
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
}
