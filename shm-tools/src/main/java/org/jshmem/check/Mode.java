package org.jshmem.check;

/** The ways to touch memory that the memory model tells apart. */
enum Mode {
    /** A plain load, a blocking get, or a blocking call's use of its source. */
    LOAD(false, false, Completion.AT_ONCE),
    /** A plain store, or a blocking call's use of its dest. */
    STORE(true, false, Completion.PLAIN_STORE),
    /** A bulk or strided put. */
    PUT(true, false, Completion.DELIVERY),
    /** A scalar put, which may serve as a flag. */
    FLAG(true, false, Completion.DELIVERY),
    GET_NBI(false, false, Completion.QUIET),
    /** The buffer of an {@code Nbi} put. */
    SOURCE(false, false, Completion.DELIVERY),
    /** The buffer of an {@code Nbi} get or fetch. */
    RESULT(true, false, Completion.QUIET),
    /** A wait or a test. */
    WATCH(false, true, Completion.AT_ONCE),
    FETCH(false, true, Completion.AT_ONCE),
    FETCH_NBI(false, true, Completion.QUIET),
    /** A non-fetching atomic, a signal, or a store's count. */
    UPDATE(true, true, Completion.DELIVERY),
    /** A fetching atomic that may write, or an {@code unlock}. */
    EXCHANGE(true, true, Completion.AT_ONCE),
    EXCHANGE_NBI(true, true, Completion.QUIET),
    /** A mailbox's message. */
    MESSAGE(true, true, Completion.AT_ONCE);

    /** When an access is over. */
    enum Completion {
        AT_ONCE,
        /** At once for its own PE; for others after a fence, a quiet, a sync or an atomic write. */
        PLAIN_STORE,
        /** At a quiet, or once the target is known to have the data. A fence orders such accesses. */
        DELIVERY,
        /** Only at a quiet. */
        QUIET
    }

    final boolean writes;
    final boolean atomic;
    final Completion completion;

    Mode(boolean writes, boolean atomic, Completion completion) {
        this.writes = writes;
        this.atomic = atomic;
        this.completion = completion;
    }

    boolean isPending() {
        return completion == Completion.DELIVERY || completion == Completion.QUIET;
    }

    /** Whether a PE that sees the value is ordered after the writer. */
    boolean releases() {
        return this == FLAG || (atomic && writes);
    }

    /** Whether a fence orders two such accesses to one PE. */
    boolean obeysFence() {
        return this == PUT || this == FLAG || this == UPDATE;
    }

    int kind() {
        return this == LOAD ? Stamp.READ : this == STORE ? Stamp.WRITE : Stamp.OTHER;
    }
}
