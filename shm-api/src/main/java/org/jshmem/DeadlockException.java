package org.jshmem;

/**
 * A wait can provably never end: a member or lock holder that it needs has left, a thread locks twice, or every PE has
 * left or has nothing but untimed waits running. The message shows who waits where.
 */
public final class DeadlockException extends ShmemException {
    private static final long serialVersionUID = 1;

    /**
     * Makes the exception.
     *
     * @param message the cause and the cure
     */
    public DeadlockException(String message) {
        super(message);
    }
}
