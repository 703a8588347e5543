/**
 * OpenSHMEM 1.6 for the JVM. A job is several JVMs, called PEs, each with a copy of every symmetric array; any PE can
 * read and write any copy. Start at {@link org.jshmem.Shmem}.
 *
 * <p>Indices, lengths and strides count elements. A refused call changes no memory: a bad index gives {@link
 * IndexOutOfBoundsException}, any other bad argument {@link IllegalArgumentException}, and use after {@code free},
 * {@code resize}, {@code destroy} or {@code close} gives {@link IllegalStateException}. Waits ignore interrupts, and
 * keep the thread's flag.
 */
@NullMarked
package org.jshmem;

import org.jspecify.annotations.NullMarked;
