package org.jshmem.check;

import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One PE's race detector. It leaves a stamp for each access in the shadow memory that all PEs share, and compares the
 * access with the stamps that it finds there: one that conflicts, and that this PE's clock does not cover, is a race.
 * So the verdict depends on the order of the calls, and not on their timing.
 *
 * <p>A stamp is dropped once a later one would show every race that it could. So a cell holds few, however long the
 * run. The stamps of flags and atomics also carry order: a PE that has seen the value joins their writers' clocks.
 *
 * <p>The monitor guards everything here, and so makes the threads of a PE count as one.
 */
final class Detector {
    final PlainAccess plain;

    private final CheckFile file;
    private final int me;
    private final Origins origins;
    private final Cell cell;
    private final Ordering ordering;
    private final Buffers buffers;
    private final Consumer<Race> races;
    private final AllowedRaces allowed = new AllowedRaces();

    /** The pairs of origins that have been reported. */
    private final Set<Long> reported = new HashSet<>();

    Detector(CheckFile file, int me, LongSupplier headroom, Consumer<Race> races) {
        this.file = file;
        this.me = me;
        this.races = races;
        Pool pool = new Pool(file, headroom);
        plain = new PlainAccess(me, file.layout.pes());
        origins = new Origins(file, pool, me);
        cell = new Cell(file, pool);
        ordering = new Ordering(file, plain, me);
        buffers = new Buffers(file, ordering.clock);
    }

    synchronized Origin origin(Origin.Description description) {
        return origins.intern(description);
    }

    /** Judges and stamps an access to some bytes of a PE's copy, before it happens. */
    void access(Shadow shadow, int home, long at, long bytes, Origin origin) {
        if (origin.mode().kind() == Stamp.OTHER) {
            synchronized (this) {
                begin(origin, home);
                stamp(shadow, home, at, bytes, origin);
                end(origin);
            }
        } else {
            stamp(shadow, home, at, bytes, origin);
        }
    }

    /** With {@link #stamp} and {@link #end}, for a call that makes several accesses. Hold the monitor throughout. */
    void begin(Origin origin, int home) {
        ordering.issue(origin, home);
        if (origin.mode().releases()) {
            ordering.publish();
        }
    }

    void stamp(Shadow shadow, int home, long from, long count, Origin origin) {
        int kind = origin.mode().kind();
        for (long at = from, next; at < from + count; at = next) {
            next = Math.min(from + count, ((at >>> shadow.shift()) + 1) << shadow.shift());
            long address = shadow.cell(home, at);
            long bytes = shadow.bytesAt(at, (int) (next - at));
            if (kind == Stamp.OTHER
                    || !(plain.isRepeated(address, kind, bytes) || plain.record(address, bytes, origin))) {
                synchronized (this) {
                    judge(shadow, home, at, bytes, origin);
                }
            }
        }
    }

    /** Moves the tick on after a pending call too, or a later plain access could pass for a repeat of an earlier one. */
    void end(Origin origin) {
        if (origin.mode().releases() || origin.mode().isPending()) {
            ordering.advance();
        }
    }

    /** Orders this PE after the writers of an element, or of a word of the library's, that it has just read. */
    synchronized void acquire(Shadow shadow, int home, long at, int count) {
        long address = shadow.cell(home, at);
        long bytes = shadow.bytesAt(at, Math.min(count, 1 << shadow.shift()));
        // The cell stays locked, or a PE that keeps updating it could overwrite the snapshot that a stamp here names.
        cell.lock(address);
        try {
            for (int i = cell.count - 1; i >= 0; i--) { // The newest first, since its clock may cover the others.
                long stamp = cell.stamps[i];
                Origin writer = (stamp & bytes) == 0 ? null : origins.of(stamp);
                if (writer != null && writer.mode().releases()) {
                    ordering.acquire(writer, Stamp.tick(stamp), home, placeOf(shadow, address, stamp, writer));
                }
            }
        } finally {
            cell.unlock(home);
        }
        // Only now, or a PE's later write would hide what its earlier one brings.
        for (int i = 0; i < cell.count; i++) {
            long stamp = cell.stamps[i];
            Origin writer = (stamp & bytes) == 0 ? null : origins.of(stamp);
            if (writer != null && writer.mode().releases() && writer.mode().isPending() && !writer.isSignalled()) {
                ordering.clock.raise(
                        Clock.Fact.SEEN.of(writer.pe(), placeOf(shadow, address, stamp, writer)), Stamp.tick(stamp));
            }
        }
        if (count > 1 << shadow.shift()) {
            acquire(shadow, home, at + (1 << shadow.shift()), count - (1 << shadow.shift()));
        }
    }

    /** Judges an access to a Java array or a segment, and notes it if it is a pending call's. */
    synchronized void useBuffer(Buffers.Range range, Origin origin) {
        buffers.use(range, origin, ordering.tick(), this::report);
    }

    boolean mayBePending(Object array) {
        return buffers.mayBePending(array);
    }

    boolean hasPendingBuffers() {
        return buffers.anyPending();
    }

    synchronized void fence(int context) {
        ordering.fence(context);
    }

    synchronized void quiet(int context) {
        ordering.quiet(context);
        buffers.dropCompleted();
    }

    synchronized void quiet(int context, int pe) {
        ordering.quiet(context, pe);
    }

    synchronized void quietAll() {
        ordering.quietAll();
        buffers.dropCompleted();
    }

    /** For the advice in a peer's report. */
    synchronized void noteCallOfQuiet() {
        Raw.setRelease(file.ofPe(me, CheckLayout.LAST_QUIET), ordering.tick());
    }

    synchronized void completeStores() {
        ordering.completeStores();
    }

    /** Leaves this PE's clock at an arrival's address. The collective's own rendezvous makes that visible. */
    synchronized void arrive(long arrival) {
        ordering.settle();
        ordering.publish();
        Raw.set(arrival + Long.BYTES, ordering.clock.done(me));
        Raw.setRelease(arrival, ordering.tick());
        ordering.advance();
    }

    synchronized void join(int pe, long arrival) {
        ordering.join(pe, Raw.getVolatile(arrival));
    }

    /** For an arrival that every PE joins before its next access. */
    synchronized void raiseFloor(int pe, long arrival) {
        plain.floor[pe] = Math.max(plain.floor[pe], Raw.get(arrival + Long.BYTES));
    }

    /** Accesses to those bytes are still stamped, so that their flags and atomics give order. */
    synchronized void allowRaces(Shadow shadow, long from, long to) {
        allowed.add(shadow, from, to);
    }

    /** Gives the blocks of this PE's cells back to the pool. A call that frees an array writes all of it. */
    synchronized void clear(Shadow shadow, @Nullable Origin free) {
        allowed.forget(shadow);
        for (long at = 0; at < shadow.bytes(); at += 1 << shadow.shift()) {
            long address = shadow.cell(me, at);
            if (!plain.isSettled(Raw.get(address)) || !plain.isSettled(Raw.get(address + Cell.SECOND))) {
                if (free != null) {
                    judge(shadow, me, at, shadow.bytesAt(at, 1 << shadow.shift()), free);
                }
                cell.lock(address);
                cell.count = 0;
                cell.unlock(me);
            }
        }
    }

    /** As {@link CheckFile#noteDropped}. */
    void noteDropped(String reason) {
        file.noteDropped(reason);
    }

    /** Lets a pair of origins be reported again. */
    synchronized void forgetReports() {
        reported.clear();
    }

    private void judge(Shadow shadow, int home, long at, long bytes, Origin origin) {
        long address = shadow.cell(home, at);
        long stamp = ordering.tick() << Stamp.TICK_SHIFT | origin.bits() | bytes;
        boolean releases = origin.mode().releases();
        cell.lock(address);
        try {
            int kept = 0;
            for (int i = 0; i < cell.count; i++) {
                long old = cell.stamps[i];
                // A release has a tick to itself, so an equal stamp is the same batch's, and those go in order.
                Origin earlier = plain.isSettled(old) || (releases && old == stamp) ? null : origins.of(old);
                if (earlier == null) {
                    continue;
                }
                if ((old & bytes) != 0) {
                    old = compare(shadow, home, at, old, earlier, bytes, origin);
                }
                if (!releases && ((old ^ stamp) & ~Stamp.BYTES) == 0) {
                    stamp |= old;
                } else if ((old & Stamp.BYTES) != 0) {
                    cell.stamps[kept++] = old;
                }
            }
            cell.stamps[kept++] = stamp;
            cell.count = kept;
        } finally {
            cell.unlock(home);
        }
    }

    /** Reports the two if they race. Returns the old stamp, less the bytes for which the new one can stand in. */
    private long compare(Shadow shadow, int home, long at, long old, Origin earlier, long bytes, Origin later) {
        boolean conflicts = later.conflictsWith(earlier);
        boolean replaces = later.isLike(earlier);
        if (conflicts || (!replaces && later.isAsStrictAs(earlier))) {
            long tick = Stamp.tick(old);
            boolean covered =
                    ordering.clock.covers(earlier, tick, home, placeOf(shadow, shadow.cell(home, at), old, earlier));
            if (conflicts && !covered && !(earlier.pe() == me && ordering.followsOwn(earlier, tick, later))) {
                long granule = at >>> shadow.shift() << shadow.shift();
                long racing = allowed.reportable(shadow, granule, old & bytes);
                if (racing != 0) {
                    report(earlier, tick, later, () -> shadow.describe(home, granule + Stamp.firstByte(racing)));
                }
            }
            replaces |= covered && later.isAsStrictAs(earlier) && hasPassedOn(earlier, tick, home);
        }
        boolean splitsElement = earlier.mode().releases() && (old & ~bytes & Stamp.BYTES) != 0;
        return replaces && !splitsElement ? old & ~bytes : old;
    }

    /** Whether this PE's clock has all that a reader would learn from a stamp that it covers. */
    private boolean hasPassedOn(Origin earlier, long tick, int home) {
        Clock clock = ordering.clock;
        return !earlier.mode().releases()
                || ((!earlier.mode().atomic || tick <= clock.stored(earlier.pe()))
                        && (!earlier.isSignalled() || clock.hasSignalled(earlier.pe(), home, tick)));
    }

    private void report(Origin earlier, long tick, Origin later, Supplier<String> place) {
        if (reported.add(earlier.bits() << Integer.SIZE | later.bits()) && !file.isStopped()) {
            boolean synchronised = tick <= ordering.clock.time(earlier.pe());
            boolean quieted = earlier.mode().isPending()
                    && earlier.context() == 0
                    && tick <= Raw.getVolatile(file.ofPe(earlier.pe(), CheckLayout.LAST_QUIET));
            races.accept(new Race(place.get(), earlier, later, synchronised, quieted));
        }
    }

    /** A number for a stamp's element, which is the same on every PE, and in both granules of one that has two. */
    private long placeOf(Shadow shadow, long address, long stamp, Origin origin) {
        int shift = origin.description().element().shift;
        long granule = (address - file.base) >>> Shadow.CELL_SHIFT;
        return ((shift > shadow.shift() ? granule & ~1 : granule) << 3 | Stamp.firstByte(stamp)) << 2 | shift;
    }
}
