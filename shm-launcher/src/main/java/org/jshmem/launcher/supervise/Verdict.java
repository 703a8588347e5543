package org.jshmem.launcher.supervise;

/**
 * How a job ended.
 *
 * @param report what was written to the error stream about the end, or an empty text
 */
public record Verdict(int status, String report) {}
