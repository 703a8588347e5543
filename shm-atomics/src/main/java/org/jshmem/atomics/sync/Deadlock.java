package org.jshmem.atomics.sync;

/** The proof that a wait can no longer end. Its message is the report for the user. */
public final class Deadlock extends RuntimeException {
    private static final long serialVersionUID = 1;

    Deadlock(String report) {
        super(report, null, false, false);
    }

    public String report() {
        return String.valueOf(getMessage());
    }
}
