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

    /** Which of a PE's calls a fact says are complete. */
    enum Fact {
        /** All calls in one context, to one PE or to any. */
        QUIETED,
        /** The puts and non-fetching atomics in one context, to one PE. */
        FENCED,
        /** The puts and atomics of every context, to a PE that has since been sent a message. */
        MAILED,
        /** Every {@code putSignal} and {@code store} to one PE, in any context. */
        SIGNALLED,
        /** The data of every {@code store}. */
        STORED,
        /** The flags and atomics on one element. */
        SEEN,
        /** Only in a snapshot, and completes nothing: the tick of the PE's last fence in a context. */
        LAST_FENCE,
        /** Only in a snapshot: a {@link #FENCED} that holds once the snapshot's signal has reached that same PE. */
        FENCED_BEFORE_SIGNALS;

        /** The subject has up to 50 bits. */
        @SuppressWarnings("EnumOrdinal") // Every PE has the same classes.
        long of(int pe, long subject) {
            return (subject << 3 | ordinal()) << PE_BITS | pe;
        }

        /** The detail is a context, or 0. */
        long of(int pe, int target, int detail) {
            return of(pe, (long) detail << (PE_BITS + 1) | (target + 1));
        }
    }

    private static final int PE_BITS = 10;
    private static final long KIND_MASK = 7L << PE_BITS;
    private static final int TARGET_SHIFT = PE_BITS + 3;
    private static final int DETAIL_SHIFT = TARGET_SHIFT + PE_BITS + 1;

    private final CheckFile file;
    private final int pes;
    private final int mostFacts;

    /**
     * Three vectors of ticks, end to end. Up to the first, a PE's blocking accesses are over; up to the second, its
     * plain stores are visible; up to the third, its pending calls are complete.
     */
    private final long[] ticks;

    private final Map<Long, Long> facts = new HashMap<>();
    private boolean changed = true;

    Clock(CheckFile file) {
        this.file = file;
        pes = file.layout.pes();
        mostFacts = 1024 + 8 * pes; // Every snapshot copies them all.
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

    /** Past a limit, all calls up to each fact's tick count as complete, and the check as incomplete. */
    void raise(long fact, long tick) {
        if (tick <= done(peOf(fact)) || holds(fact, tick)) {
            return;
        }
        facts.put(fact, tick);
        changed = true;
        if (facts.size() > mostFacts) {
            file.noteDropped(
                    "a PE has seen over " + mostFacts + " flags, atomics or fenced targets whose writers have not"
                            + " called quiet. Check a smaller problem, or add a barrier now and then");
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

    /** Whether every {@code putSignal} and {@code store} of a PE to a target, up to a tick, is known to have arrived. */
    boolean hasSignalled(int pe, int target, long tick) {
        return tick <= done(pe) || holds(Fact.SIGNALLED.of(pe, target, 0), tick);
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

    /** The three vectors, then a pair of words for each fact and each extra fact: the fact and its tick. */
    long[] snapshot(Map<Long, Long> extra) {
        long[] words = new long[ticks.length + 2 * (facts.size() + extra.size())];
        System.arraycopy(ticks, 0, words, 0, ticks.length);
        append(extra, words, append(facts, words, ticks.length));
        return words;
    }

    /**
     * Learns all that a snapshot knows.
     *
     * @param wanted a {@link Fact#LAST_FENCE}, or 0
     * @param signalled the PE that a signal of this snapshot is known to have reached, or {@link #ANY_PE} for none
     * @return the snapshot's tick for the wanted fact, or 0
     */
    long join(long[] snapshot, long wanted, int signalled) {
        boolean moreDone = false;
        for (int i = 0; i < ticks.length; i++) {
            moreDone |= raiseTick(i, snapshot[i]) && i >= 2 * pes;
        }
        if (moreDone) {
            dropImpliedFacts();
        }
        long found = 0;
        for (int i = ticks.length; i < snapshot.length; i += 2) {
            long fact = snapshot[i];
            if (is(Fact.LAST_FENCE, fact)) {
                found = fact == wanted ? snapshot[i + 1] : found;
            } else if (!is(Fact.FENCED_BEFORE_SIGNALS, fact)) {
                raise(fact, snapshot[i + 1]);
            } else if (targetOf(fact) == signalled) {
                raise(Fact.FENCED.of(peOf(fact), signalled, contextOf(fact)), snapshot[i + 1]);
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
        return holds(Fact.FENCED.of(pe, target, origin.context()), tick)
                || holds(Fact.MAILED.of(pe, target, 0), tick)
                || (origin.isSignalled() && hasSignalled(pe, target, tick))
                || (origin.isStore() && mode != Mode.UPDATE && holds(Fact.STORED.of(pe, 0), tick));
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

    /** For a fact of {@link Fact#of(int, int, int)}. */
    static int contextOf(long fact) {
        return (int) (fact >>> DETAIL_SHIFT);
    }

    private static int targetOf(long fact) {
        return (int) (fact >>> TARGET_SHIFT & ((1 << (PE_BITS + 1)) - 1)) - 1;
    }

    private static boolean is(Fact kind, long fact) {
        return (fact & KIND_MASK) == kind.of(0, 0);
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
