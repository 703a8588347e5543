package org.jshmem.check;

import java.util.HashMap;
import java.util.Map;
import org.jshmem.check.Clock.Fact;

/**
 * The memory model's rules for order, as they move one PE's clock. Each access is stamped with the present tick, and
 * whatever lets others be ordered after the accesses so far moves the tick on. Not thread-safe.
 */
final class Ordering {
    static final int CONTEXTS = 256;

    final Clock clock;

    private final CheckFile file;
    private final History history;
    private final PlainAccess plain;
    private final int me;
    private long tick;

    /** For each context, the tick of its oldest call that no quiet has completed, or 0. */
    private final long[] oldestPending = new long[CONTEXTS];

    private int contextsUsed = 1;

    /** Each context's {@link Fact#LAST_FENCE} and {@link Fact#FENCED_BEFORE_SIGNALS}, until its next quiet. */
    private final Map<Long, Long> fences = new HashMap<>();

    /** For each PE, the tick of the last {@code putSignal} to it, or 0. */
    private final long[] lastPutSignal;

    /** The facts that hold once every {@code store} so far has arrived. */
    private final Map<Long, Long> aheadOfStores = new HashMap<>();

    Ordering(CheckFile file, PlainAccess plain, int me) {
        this.file = file;
        this.plain = plain;
        this.me = me;
        clock = new Clock(file);
        lastPutSignal = new long[file.layout.pes()];
        history = new History(file, me);
        advance();
    }

    long tick() {
        return tick;
    }

    /** Notes a call of this PE's, before its accesses are judged. */
    void issue(Origin origin, int home) {
        Mode mode = origin.mode();
        int context = origin.context();
        if (mode.isPending() && oldestPending[context] == 0) {
            oldestPending[context] = tick;
            contextsUsed = Math.max(contextsUsed, context + 1);
        }
        long fence = lastFence(context);
        if (fence != 0 && (mode == Mode.FETCH || mode == Mode.EXCHANGE)) {
            clock.raise(Fact.FENCED.of(me, home, context), fence); // The answer shows that the fenced puts arrived.
        } else if (origin.isSignalled() && mode.obeysFence()) {
            issueSignalled(origin, home, fence);
        }
    }

    /** Signals and stores to one PE arrive in order, so each brings what was fenced before an earlier one. */
    private void issueSignalled(Origin origin, int home, long fence) {
        if (fence != 0) {
            Long before = fences.put(Fact.FENCED_BEFORE_SIGNALS.of(me, home, origin.context()), fence);
            if (before == null || before != fence) {
                clock.touch();
            }
        }
        if (!origin.isStore()) {
            lastPutSignal[home] = tick;
            return;
        }
        if (lastPutSignal[home] > clock.done(me)) {
            aheadOfStores.put(Fact.SIGNALLED.of(me, home, 0), lastPutSignal[home]);
        }
        for (int context = 0; context < contextsUsed && !fences.isEmpty(); context++) {
            Long fenced = fences.get(Fact.FENCED_BEFORE_SIGNALS.of(me, home, context));
            if (fenced != null) {
                aheadOfStores.put(Fact.FENCED.of(me, home, context), fenced);
            }
        }
    }

    /** The rules that order a PE's access after one of its own that is not yet over for others. */
    boolean followsOwn(Origin earlier, long earlierTick, Origin later) {
        boolean sameStream =
                later.mode() == Mode.STORE || (later.mode().obeysFence() && later.context() == earlier.context());
        boolean bothSignalled =
                earlier.isSignalled() && later.isSignalled() && later.mode().obeysFence();
        return earlier.mode() == Mode.STORE
                || (bothSignalled && earlier.mode().obeysFence())
                || (sameStream && earlier.mode().obeysFence() && earlierTick <= lastFence(earlier.context()));
    }

    /** Lets a peer that meets a stamp of the present tick find this clock. {@link #advance} must follow. */
    void publish() {
        if (clock.takeChange()) {
            history.publish(tick, clock.snapshot(fences));
        }
    }

    void advance() {
        if (tick == Stamp.LAST_TICK) {
            file.stop("PE " + me + " has synchronised more than " + tick + " times. Check a shorter run");
            return;
        }
        tick++;
        clock.setOwnTime(me, tick);
        plain.setTick(tick);
    }

    /** Orders this PE after all that comes with a value that it has seen, but for the write itself. */
    void acquire(Origin writer, long writerTick, int home, long place) {
        int pe = writer.pe();
        Mode mode = writer.mode();
        if (writerTick > clock.time(pe) || !knows(writer, writerTick, home, place)) {
            int signalled = writer.isSignalled() ? home : Clock.ANY_PE;
            long fence = join(pe, writerTick, Fact.LAST_FENCE.of(pe, 0, writer.context()), signalled);
            if (mode.obeysFence()) {
                clock.raise(Fact.FENCED.of(pe, home, writer.context()), fence);
            }
        }
        if (writer.isSignalled()) {
            clock.raise(Fact.SIGNALLED.of(pe, home, 0), writerTick);
        } else if (mode == Mode.MESSAGE) {
            clock.raise(Fact.MAILED.of(pe, home, 0), writerTick);
        }
        if (mode.atomic) {
            clock.raiseStored(pe, writerTick); // An atomic write is a release on every processor, as a put is not.
        }
    }

    /** Orders this PE after another's arrival at a collective. */
    void join(int pe, long arrivalTick) {
        if (arrivalTick > clock.time(pe)) {
            join(pe, arrivalTick, 0, Clock.ANY_PE);
        }
    }

    void fence(int context) {
        if (oldestPending[context] != 0) {
            fences.put(Fact.LAST_FENCE.of(me, 0, context), tick);
            clock.touch();
        }
        clock.raiseStored(me, tick);
        advance();
    }

    void quiet(int context) {
        oldestPending[context] = 0;
        fences.keySet().removeIf(fact -> Clock.contextOf(fact) == context);
        quiet(context, Clock.ANY_PE);
    }

    void quiet(int context, int pe) {
        settle();
        clock.raise(Fact.QUIETED.of(me, pe, context), tick);
        advance();
    }

    void quietAll() {
        for (int context = 0; context < contextsUsed; context++) {
            quiet(context);
        }
    }

    void completeStores() {
        clock.raise(Fact.STORED.of(me, 0), tick);
        aheadOfStores.forEach(clock::raise);
        aheadOfStores.clear();
        advance();
    }

    /** Makes the plain stores visible, and notes up to which tick no call is pending. {@link #advance} must follow. */
    void settle() {
        long done = tick;
        for (int context = 0; context < contextsUsed; context++) {
            if (oldestPending[context] != 0) {
                done = Math.min(done, oldestPending[context] - 1);
            }
        }
        clock.raiseDone(me, done);
        clock.raiseStored(me, tick);
    }

    /** A signal that a quiet or a fence has covered may still bring the earlier signals of other contexts. */
    private boolean knows(Origin writer, long writerTick, int home, long place) {
        return writer.isSignalled()
                ? clock.hasSignalled(writer.pe(), home, writerTick)
                : clock.covers(writer, writerTick, home, place);
    }

    private long join(int pe, long peTick, long wantedFact, int signalled) {
        long found = clock.join(history.read(pe, peTick), wantedFact, signalled);
        clock.raiseTime(pe, peTick);
        return found;
    }

    private long lastFence(int context) {
        return fences.isEmpty() ? 0 : fences.getOrDefault(Fact.LAST_FENCE.of(me, 0, context), 0L);
    }
}
