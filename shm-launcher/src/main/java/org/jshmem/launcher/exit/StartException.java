package org.jshmem.launcher.exit;

/** A job cannot start. The message has the cause and the cure. The Java API throws it as a {@code LaunchException}. */
public final class StartException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final int status;

    public StartException(String message) {
        this(ExitStatus.FAILURE, message);
    }

    public StartException(String message, Throwable cause) {
        super(message, cause);
        status = ExitStatus.FAILURE;
    }

    private StartException(int status, String message) {
        super(message);
        this.status = status;
    }

    /** The request itself is wrong, whatever the state of the machine. */
    public static StartException usage(String message) {
        return new StartException(ExitStatus.USAGE, message);
    }

    /** The job was told to end before its PEs ran. */
    public static StartException cancelled() {
        return new StartException(ExitStatus.CANCELLED, "the job was ended before it had started");
    }

    /** The job's timeout has run out before its PEs ran. */
    public static StartException timedOut(String message) {
        return new StartException(ExitStatus.TIMEOUT, message);
    }

    /** What {@code shmemrun} exits with. */
    public int status() {
        return status;
    }
}
