package org.jshmem.heap.job;

/** The job's file cannot be made, opened or grown. The message is fit for users: it has the cause and the cure. */
public final class HeapException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public HeapException(String message) {
        super(message);
    }

    public HeapException(String message, Throwable cause) {
        super(message, cause);
    }
}
