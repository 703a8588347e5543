package org.jshmem.launcher;

/** A job could not be started, and none of its PEs is left. The message has the cause and the cure. */
public final class LaunchException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** What {@code shmemrun} exits with. */
    final int status;

    LaunchException(String message) {
        this(ExitStatus.FAILURE, message);
    }

    LaunchException(String message, Throwable cause) {
        super(message, cause);
        status = ExitStatus.FAILURE;
    }

    private LaunchException(int status, String message) {
        super(message);
        this.status = status;
    }

    /** The request itself is wrong, whatever the state of the machine. */
    static LaunchException usage(String message) {
        return new LaunchException(ExitStatus.USAGE, message);
    }
}
