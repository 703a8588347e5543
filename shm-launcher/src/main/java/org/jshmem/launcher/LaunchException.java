package org.jshmem.launcher;

import org.jshmem.launcher.exit.StartException;

/** A job could not be started, and none of its PEs is left. The message has the cause and the cure. */
public final class LaunchException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** What {@code shmemrun} exits with. */
    final int status;

    LaunchException(StartException reason) {
        super(reason.getMessage(), reason.getCause());
        status = reason.status();
    }
}
