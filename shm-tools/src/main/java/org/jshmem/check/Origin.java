package org.jshmem.check;

import org.jshmem.internal.element.Element;

/**
 * All that the accesses of one line have in common, so that a {@link Stamp} needs only a number for it.
 *
 * @param bits the number and the kind, where a stamp has them
 */
record Origin(int pe, long bits, Description description) {
    static final int NO_PEER = -1;
    static final int NO_LANE = 0;
    static final int SIGNAL_LANE = 1;
    static final int STORE_LANE = 2;

    /**
     * @param site the source line
     * @param lane whether the access is part of a {@code putSignal}, of a {@code store}, or of neither
     * @param peer for an {@code Nbi} call's buffer: the PE that the call is aimed at
     */
    record Description(String call, String site, Mode mode, Element element, int context, int lane, int peer) {
        /** As {@code equals}, for one of the same line. */
        boolean is(String call, Mode mode, Element element, int context, int lane, int peer) {
            return this.mode == mode
                    && this.element == element
                    && this.context == context
                    && this.lane == lane
                    && this.peer == peer
                    && this.call.equals(call);
        }
    }

    Mode mode() {
        return description.mode;
    }

    int context() {
        return description.context;
    }

    int lane() {
        return description.lane;
    }

    /** Whether the access is part of a {@code putSignal} or a {@code store}, which reach their target in order. */
    boolean isSignalled() {
        return lane() != NO_LANE;
    }

    boolean isStore() {
        return lane() == STORE_LANE;
    }

    /** Whether two such accesses to one byte race unless they are ordered. */
    boolean conflictsWith(Origin other) {
        Mode mode = mode();
        Mode otherMode = other.mode();
        if (mode.atomic && otherMode.atomic && description.element == other.description.element) {
            return false;
        }
        boolean flag = (mode == Mode.FLAG && otherMode == Mode.WATCH) || (mode == Mode.WATCH && otherMode == Mode.FLAG);
        return !flag && (mode.writes || otherMode.writes);
    }

    /** Whether this conflicts with everything that the other does. */
    boolean isAsStrictAs(Origin other) {
        Mode mode = mode();
        Mode otherMode = other.mode();
        if (mode.atomic) {
            return otherMode.atomic
                    && description.element == other.description.element
                    && (mode.writes || !otherMode.writes)
                    && (mode != Mode.WATCH || otherMode == Mode.WATCH);
        }
        return !otherMode.writes || (mode.writes && (mode != Mode.FLAG || otherMode == Mode.FLAG));
    }

    /** Whether the two differ only in their line, so that whatever completes the later one completes the earlier. */
    boolean isLike(Origin other) {
        Description theirs = other.description;
        return pe == other.pe
                && description.mode == theirs.mode
                && description.element == theirs.element
                && description.context == theirs.context
                && description.lane == theirs.lane
                && description.peer == theirs.peer;
    }
}
