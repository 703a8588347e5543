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

    /** The tick of each context's last fence, unless a quiet has made it needless. */
    private final Map<Long, Long> fences = new HashMap<>();

    /** What is fenced before a {@code store}, and so has arrived once that has. */
    private final Map<Long, Long> fencedBeforeStores = new HashMap<>();

    Ordering(CheckFile file, PlainAccess plain, int me) {
        this.file = file;
        this.plain = plain;
        this.me = me;
        clock = new Clock(file.layout.pes());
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
            clock.raise(Fact.FENCED.of(me, home, context), fence); // Its answer shows that they have arrived.
        } else if (fence != 0 && mode == Mode.UPDATE && origin.isStore()) {
            fencedBeforeStores.put(Fact.FENCED.of(me, home, context), fence);
        }
    }

    /** The rules that order a PE's access after one of its own that is not yet over for others. */
    boolean followsOwn(Origin earlier, long earlierTick, Origin later) {
        boolean sameStream =
                later.mode() == Mode.STORE || (later.mode().obeysFence() && later.context() == earlier.context());
        return earlier.mode() == Mode.STORE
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
        if (writerTick > clock.time(pe) || !clock.covers(writer, writerTick, home, place) || isData(writer)) {
            long fence = join(pe, writerTick, Fact.LAST_FENCE.of(pe, writer.context()));
            if (mode.obeysFence()) {
                clock.raise(Fact.FENCED.of(pe, home, writer.context()), fence);
            }
        }
        if (mode == Mode.UPDATE && writer.lane() != Origin.NO_LANE) {
            clock.raise(Fact.SIGNALLED.of(pe, home, writer.lane()), writerTick);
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
            join(pe, arrivalTick, 0);
        }
    }

    void fence(int context) {
        if (oldestPending[context] != 0) {
            fences.put(Fact.LAST_FENCE.of(me, context), tick);
            clock.touch();
        }
        clock.raiseStored(me, tick);
        advance();
    }

    void quiet(int context) {
        oldestPending[context] = 0;
        fences.remove(Fact.LAST_FENCE.of(me, context));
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
        fencedBeforeStores.forEach(clock::raise);
        fencedBeforeStores.clear();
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

    /** A signal's data may be known to have arrived while what was fenced before it is not. */
    private static boolean isData(Origin writer) {
        return writer.mode() == Mode.FLAG && writer.lane() != Origin.NO_LANE;
    }

    private long join(int pe, long peTick, long wantedFact) {
        long found = clock.join(history.read(pe, peTick), wantedFact);
        clock.raiseTime(pe, peTick);
        return found;
    }

    private long lastFence(int context) {
        return fences.isEmpty() ? 0 : fences.getOrDefault(Fact.LAST_FENCE.of(me, context), 0L);
    }
}
