package org.jshmem.launcher;

/**
 * How a job ended.
 *
 * @param status what {@code shmemrun} exits with: 0 if every PE gave 0
 * @param report what the launcher wrote to the error stream about the end, or an empty text
 */
public record JobResult(int status, String report) {}
