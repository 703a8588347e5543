package org.jshmem;

/**
 * Is told of every call that communicates, waits or allocates, as C's {@code pshmem_*} names allow. Name an
 * implementation in {@code META-INF/services/org.jshmem.ShmemListener}; each PE makes one at the end of its first
 * {@link Shmem#init}.
 *
 * <p>The methods run on the calling thread, so on several at once. They may call the library, and are not told of those
 * calls, nor of the library's inner ones. Each {@code before} has its {@code after}, even if the call throws. A
 * one-sided call that is refused is not reported.
 */
public interface ShmemListener {
    /**
     * A call is about to do its work.
     *
     * @param operation the kind of call
     * @param pe the world number of its target or root; -1 if it has none, or several
     * @param bytes what it moves or allocates; for a collective, the size of this PE's source
     */
    default void before(Operation operation, int pe, long bytes) {}

    /**
     * A call has done its work.
     *
     * @param operation as for {@link #before}
     * @param pe as for {@link #before}
     * @param bytes as for {@link #before}
     */
    default void after(Operation operation, int pe, long bytes) {}

    /**
     * The program has called {@link Shmem#pcontrol}. C: {@code shmem_pcontrol}.
     *
     * @param level 0 or less pauses the other two methods, more resumes them
     */
    default void pcontrol(int level) {}
}
