package org.jshmem.junit;

/** A test has left messages of a mailbox unhandled. That is its failure only if nothing else has ended it early. */
final class LostMessagesError extends AssertionError {
    private static final long serialVersionUID = 1;

    LostMessagesError(String report) {
        super(report);
    }
}
