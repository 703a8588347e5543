package org.jshmem;

/**
 * The members of a team disagree on a collective call or its arguments. All of them get this exception, which shows who
 * called what. No destination has changed, and the team is unusable from then on.
 */
public final class CollectiveMismatchException extends ShmemException {
    private static final long serialVersionUID = 1;

    /**
     * Makes the exception.
     *
     * @param message the cause and the cure
     */
    public CollectiveMismatchException(String message) {
        super(message);
    }
}
