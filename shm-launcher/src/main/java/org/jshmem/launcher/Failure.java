package org.jshmem.launcher;

/**
 * A PE that failed by itself, and not by the launcher's signal.
 *
 * @param text its stack trace, or why it could not start; empty if there is only the status
 * @param blames the PE whose leaving ended its last wait, as {@code PeBlock.blames} gives it
 */
record Failure(int pe, int status, String text, int blames) {
    boolean threw() {
        return !text.isEmpty() && !text.startsWith(Boot.CANNOT_START);
    }

    /** Whether it is what every PE involved throws, each with the whole story in its message. */
    boolean isCollective() {
        return text.startsWith("org.jshmem.DeadlockException")
                || text.startsWith("org.jshmem.CollectiveMismatchException");
    }

    /** The exception's class and the first line of its message. */
    String headline() {
        return text.lines().findFirst().orElse("");
    }

    String exceptionClass() {
        return headline().split(":", 2)[0];
    }

    /** Whether both threw one kind of exception from one place, whatever the messages. */
    boolean hasSameOrigin(Failure other) {
        return threw() && exceptionClass().equals(other.exceptionClass()) && frames().equals(other.frames());
    }

    /** The text down to the first frame. */
    String message() {
        return text.substring(0, text.length() - frames().length()).stripTrailing();
    }

    private String frames() {
        int start = text.indexOf("\n\tat ");
        return start < 0 ? "" : text.substring(start);
    }
}
