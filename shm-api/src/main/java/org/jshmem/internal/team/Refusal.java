package org.jshmem.internal.team;

import org.jshmem.OutOfSymmetricMemoryException;

/** Why a member will not take part in a collective. The member still arrives, so the others throw too. */
enum Refusal {
    NONE,
    ARGUMENT,
    INDEX,
    STATE,
    NULL,
    /** The only refusal that comes with a full fingerprint: a mismatch is the better explanation for it. */
    MEMORY;

    static Refusal of(RuntimeException cause) {
        if (cause instanceof OutOfSymmetricMemoryException) {
            return MEMORY;
        }
        if (cause instanceof IndexOutOfBoundsException) {
            return INDEX;
        }
        if (cause instanceof IllegalStateException) {
            return STATE;
        }
        return cause instanceof NullPointerException ? NULL : ARGUMENT;
    }

    boolean isOfArguments() {
        return this != NONE && this != MEMORY;
    }

    RuntimeException exception(String message) {
        return switch (this) {
            case NONE, ARGUMENT -> new IllegalArgumentException(message);
            case INDEX -> new IndexOutOfBoundsException(message);
            case STATE -> new IllegalStateException(message);
            case NULL -> new NullPointerException(message);
            case MEMORY -> new OutOfSymmetricMemoryException(message);
        };
    }
}
