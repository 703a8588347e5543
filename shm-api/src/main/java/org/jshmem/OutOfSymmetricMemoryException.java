package org.jshmem;

/**
 * There is no room for an array or a team, where C returns a null pointer. All members get this exception, which names
 * the limit that was hit, and the job can go on.
 */
public final class OutOfSymmetricMemoryException extends ShmemException {
    private static final long serialVersionUID = 1;

    /**
     * Makes the exception.
     *
     * @param message the cause and the cure
     */
    public OutOfSymmetricMemoryException(String message) {
        super(message);
    }
}
