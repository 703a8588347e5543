package org.jshmem.check;

import java.util.HashMap;
import java.util.Map;

/**
 * What one PE is ordered after. Not thread-safe.
 *
 * <p>An ordinary vector clock is not enough, since a PE can have synchronised with another whose puts are still on their
 * way. So there are three vectors, and <i>facts</i> for the pending calls that are known to be over ahead of the rest.
 * Each fact says so of some of one PE's calls, up to a tick.
 */
final class Clock {
    static final int ANY_PE = -1;

    /** Which calls of its PE a fact is about. */
    enum Fact {
        /** All in one context, to one PE or to any. */
        QUIETED,
        /** The puts and non-fetching atomics in one context, to one PE. */
        FENCED,
        /** Those of every context, to a PE that has since been sent a message. */
        MAILED,
        /** The data that goes with the signals of one lane, to one PE. */
        SIGNALLED,
        /** The data of every {@code store}. */
        STORED,
        /** The flags and atomics on one element. */
        SEEN,
        /** No knowledge, and only in a snapshot: its PE's last fence in a context. */
        LAST_FENCE;

        /** The subject has up to 50 bits. */
        @SuppressWarnings("EnumOrdinal") // Every PE has the same classes.
        long of(int pe, long subject) {
            return (subject << 3 | ordinal()) << PE_BITS | pe;
        }

        /** The detail is a context or a lane. */
        long of(int pe, int target, int detail) {
            return of(pe, (long) detail << (PE_BITS + 1) | (target + 1));
        }
    }

    private static final int PE_BITS = 10;

    private final int pes;
    private final int mostFacts;

    /**
     * Three vectors of ticks, end to end. Up to the first, a PE's blocking accesses are over; up to the second, its
     * plain stores are visible; up to the third, its pending calls are complete.
     */
    private final long[] ticks;

    private final Map<Long, Long> facts = new HashMap<>();
    private boolean changed = true;

    Clock(int pes) {
        this.pes = pes;
        mostFacts = 256 + 8 * pes;
        ticks = new long[3 * pes];
    }

    long time(int pe) {
        return ticks[pe];
    }

    long stored(int pe) {
        return ticks[pes + pe];
    }

    long done(int pe) {
        return ticks[2 * pes + pe];
    }

    /** A peer learns this PE's own time from a stamp, so that needs no new snapshot. */
    void setOwnTime(int me, long tick) {
        ticks[me] = tick;
    }

    void raiseTime(int pe, long tick) {
        raiseTick(pe, tick);
    }

    void raiseStored(int pe, long tick) {
        raiseTick(pes + pe, tick);
    }

    void raiseDone(int pe, long tick) {
        if (raiseTick(2 * pes + pe, tick)) {
            dropImpliedFacts();
        }
    }

    /** Past a limit it takes all calls up to each fact's tick for complete, which can hide a race but not invent one. */
    void raise(long fact, long tick) {
        if (tick <= done(peOf(fact)) || holds(fact, tick)) {
            return;
        }
        facts.put(fact, tick);
        changed = true;
        if (facts.size() > mostFacts) {
            facts.forEach((each, until) -> raiseTick(2 * pes + peOf(each), until));
            facts.clear();
        }
    }

    /**
     * Whether this PE is ordered after an access. Its own plain stores count only once others could be too.
     *
     * @param home the PE whose memory was accessed
     * @param place a number for the element, for {@link Fact#SEEN}
     */
    boolean covers(Origin origin, long tick, int home, long place) {
        int pe = origin.pe();
        return switch (origin.mode().completion) {
            case AT_ONCE -> tick <= time(pe);
            case PLAIN_STORE -> tick <= stored(pe);
            case DELIVERY, QUIET -> tick <= done(pe) || (!facts.isEmpty() && isOver(origin, tick, home, place));
        };
    }

    /** Makes the next {@link #takeChange} true. */
    void touch() {
        changed = true;
    }

    /** Whether anything has changed since the last call. */
    boolean takeChange() {
        boolean was = changed;
        changed = false;
        return was;
    }

    /** The vectors, and then each fact and its tick, those of the extra ones too. */
    long[] snapshot(Map<Long, Long> extra) {
        long[] words = new long[ticks.length + 2 * (facts.size() + extra.size())];
        System.arraycopy(ticks, 0, words, 0, ticks.length);
        append(extra, words, append(facts, words, ticks.length));
        return words;
    }

    /** Learns all that a snapshot knows. Returns its tick for one of its extra facts, or 0. */
    long join(long[] snapshot, long wanted) {
        boolean moreDone = false;
        for (int i = 0; i < ticks.length; i++) {
            moreDone |= raiseTick(i, snapshot[i]) && i >= 2 * pes;
        }
        if (moreDone) {
            dropImpliedFacts();
        }
        long found = 0;
        long kindBits = 7L << PE_BITS;
        for (int i = ticks.length; i < snapshot.length; i += 2) {
            if ((snapshot[i] & kindBits) != Fact.LAST_FENCE.of(0, 0)) {
                raise(snapshot[i], snapshot[i + 1]);
            } else if (snapshot[i] == wanted) {
                found = snapshot[i + 1];
            }
        }
        return found;
    }

    private boolean isOver(Origin origin, long tick, int home, long place) {
        int pe = origin.pe();
        int peer = origin.description().peer();
        int target = peer == Origin.NO_PEER ? home : peer;
        Mode mode = origin.mode();
        if (holds(Fact.QUIETED.of(pe, ANY_PE, origin.context()), tick)
                || holds(Fact.QUIETED.of(pe, target, origin.context()), tick)
                || (mode.releases() && holds(Fact.SEEN.of(pe, place), tick))) {
            return true;
        }
        if (mode.completion != Mode.Completion.DELIVERY) {
            return false;
        }
        boolean signalledData = origin.lane() != Origin.NO_LANE && mode != Mode.UPDATE;
        return holds(Fact.FENCED.of(pe, target, origin.context()), tick)
                || holds(Fact.MAILED.of(pe, target, 0), tick)
                || (signalledData && holds(Fact.SIGNALLED.of(pe, target, origin.lane()), tick))
                || (signalledData && origin.isStore() && holds(Fact.STORED.of(pe, 0), tick));
    }

    private boolean holds(long fact, long tick) {
        Long until = facts.get(fact);
        return until != null && tick <= until;
    }

    private boolean raiseTick(int index, long tick) {
        if (tick <= ticks[index]) {
            return false;
        }
        ticks[index] = tick;
        changed = true;
        return true;
    }

    private void dropImpliedFacts() {
        if (!facts.isEmpty()) {
            facts.entrySet().removeIf(fact -> fact.getValue() <= done(peOf(fact.getKey())));
        }
    }

    private static int peOf(long fact) {
        return (int) fact & ((1 << PE_BITS) - 1);
    }

    private static int append(Map<Long, Long> facts, long[] words, int from) {
        int at = from;
        for (Map.Entry<Long, Long> fact : facts.entrySet()) {
            words[at++] = fact.getKey();
            words[at++] = fact.getValue();
        }
        return at;
    }
}
