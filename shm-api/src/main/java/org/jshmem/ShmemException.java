package org.jshmem;

/** A failure of the job rather than of one call's arguments. C has no counterpart: there the job aborts or hangs. */
public sealed class ShmemException extends RuntimeException
        permits CollectiveMismatchException, DeadlockException, OutOfSymmetricMemoryException {
    private static final long serialVersionUID = 1;

    /**
     * Makes the exception.
     *
     * @param message the cause and the cure
     */
    public ShmemException(String message) {
        super(message);
    }
}
