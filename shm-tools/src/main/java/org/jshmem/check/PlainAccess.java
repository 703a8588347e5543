package org.jshmem.check;

/**
 * The short way for a plain load or store whose cell holds nothing that it could race with: only this PE's own plain
 * accesses, or ones that every PE is ordered after. Most accesses of most programs go this way, without the
 * detector's monitor. A thread that reads a stale tick or floor only stamps its access as older, or takes the long way.
 */
final class PlainAccess {
    /** For each PE, the tick up to which every PE is ordered after all its accesses. Such stamps may be dropped. */
    final long[] floor;

    private final int peShift;
    private final long peBits;
    private final long me;

    /** This PE's tick and number, where a stamp has them. */
    private long now;

    PlainAccess(int me, int pes) {
        floor = new long[pes];
        peShift = Stamp.ORIGIN_SHIFT + Stamp.originBitsOfPe(pes);
        peBits = (1L << Stamp.TICK_SHIFT) - (1L << peShift);
        this.me = (long) me << peShift;
    }

    void setTick(long tick) {
        now = tick << Stamp.TICK_SHIFT | me;
    }

    /** Whether the cell already has such an access to these bytes, made since this PE's last release. */
    boolean isRepeated(long cell, int kind, long bytes) {
        long stamp = Raw.get(kind == Stamp.READ ? cell + Cell.SECOND : cell);
        return ((stamp ^ (now | bytes | kind)) & (-1L << peShift | bytes | Stamp.KIND)) == 0;
    }

    /** Returns false if the access must go the long way. */
    boolean record(long cell, long bytes, Origin origin) {
        long stamp = now | origin.bits() | bytes;
        long first = Raw.get(cell);
        long second = Raw.get(cell + Cell.SECOND);
        long newFirst = first;
        long newSecond = second;
        if ((stamp & Stamp.KIND) == Stamp.READ) {
            newSecond = merged(second, stamp);
            boolean harmless = (first & Stamp.KIND) == Stamp.READ || isOwn(first) || isSettled(first);
            if (!harmless || !yields(second, newSecond)) {
                return false;
            }
        } else {
            newFirst = merged(first, stamp);
            if (yields(second, stamp)) {
                newSecond = 0;
            } else if (!isOwn(second)) {
                return false;
            }
            if (!yields(first, newFirst)) {
                return false;
            }
        }
        // The lock makes the look and the update one step, so of two accesses at the same moment one sees the other.
        if (!Raw.compareAndSet(cell, first, CheckFile.LOCKED)) {
            return false;
        }
        boolean unchanged = Raw.get(cell + Cell.SECOND) == second;
        if (unchanged) {
            Raw.set(cell + Cell.SECOND, newSecond);
        }
        Raw.setRelease(cell, unchanged ? newFirst : first);
        return unchanged;
    }

    /** Whether a word is empty, or a stamp below the floor. */
    boolean isSettled(long word) {
        return (word & Stamp.KIND) == 0 ? word == 0 : Stamp.tick(word) <= floor[(int) ((word & peBits) >>> peShift)];
    }

    /** One stamp serves a line's accesses to several bytes in one tick. */
    private static long merged(long old, long stamp) {
        return ((old ^ stamp) & ~Stamp.BYTES) == 0 ? old | stamp : stamp;
    }

    /** Whether the new stamp can take the old word's place. A read cannot take a write's. */
    private boolean yields(long old, long stamp) {
        return (isOwn(old) && (old & ~stamp & Stamp.BYTES) == 0 && (old & Stamp.KIND) <= (stamp & Stamp.KIND))
                || isSettled(old);
    }

    private boolean isOwn(long word) {
        long kind = word & Stamp.KIND;
        return (word & peBits) == me && (kind == Stamp.READ || kind == Stamp.WRITE);
    }
}
