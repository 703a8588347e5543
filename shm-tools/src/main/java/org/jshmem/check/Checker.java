package org.jshmem.check;

import static org.jshmem.check.Origin.NO_LANE;
import static org.jshmem.check.Origin.NO_PEER;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.jshmem.Operation;
import org.jshmem.ShmemException;
import org.jshmem.heap.Headroom;
import org.jshmem.heap.ThisPe;
import org.jshmem.heap.linux.Machine;
import org.jshmem.internal.element.Element;
import org.jshmem.internal.memory.Allocation;
import org.jshmem.internal.memory.Region;
import org.jshmem.internal.observer.AccessObserver;
import org.jshmem.internal.observer.ObservedTeam;
import org.jshmem.internal.observer.Signalling;
import org.jshmem.internal.observer.Span;
import org.jspecify.annotations.Nullable;

/** A PE's observer under {@code --check}. It says what each call of the library means in the memory model. */
public final class Checker implements AccessObserver {
    private static final int ME = ThisPe.NUMBER;

    /** Constants, so that the JIT folds them into a loop over {@code get} and {@code set}. */
    private static final CheckFile FILE = open();

    private static final Detector DETECTOR =
            new Detector(FILE, ME, () -> headroom().bytes(), race -> FILE.log.race(race.key(), race.report()));
    private static final PlainAccess PLAIN = DETECTOR.plain;

    private final Accesses accesses = new Accesses(DETECTOR);
    private final Meetings meetings = new Meetings(FILE, DETECTOR, ME);
    private final Shadows shadows = new Shadows(FILE, DETECTOR, Checker::headroom, ME);
    private final Contexts contexts = new Contexts(DETECTOR);
    private final Shadow builtInCounter = shadows.counter();
    private final Origin unlock = Accesses.ofLibrary(DETECTOR, Mode.EXCHANGE);
    private final Origin message = Accesses.ofLibrary(DETECTOR, Mode.MESSAGE);

    private boolean segmentsNoted;

    /** The library makes one, by reflection. */
    public Checker() {}

    @Override
    public void load(Region array, long index) {
        plain(array, index, Stamp.READ);
    }

    @Override
    public void store(Region array, long index) {
        plain(array, index, Stamp.WRITE);
    }

    @Override
    public void local(String call, boolean write, Span elements) {
        accesses.blocking(call, write, elements);
    }

    @Override
    public void element(String call, Operation operation, int context, Region array, long index) {
        Mode mode = modeOf(operation, true);
        accesses.element(array, index, accesses.origin(call, mode, array.element, context, NO_LANE, NO_PEER));
    }

    @Override
    public void batch(
            String call, Operation operation, Region array, int[] pes, long[] indices, Object values, int count) {
        accesses.blocking(call, operation == Operation.GATHER, Span.of(values, 0, count));
        Origin origin = accesses.origin(call, modeOf(operation, true), array.element, 0, NO_LANE, NO_PEER);
        accesses.batch(array, pes, indices, count, origin);
    }

    @Override
    public void fetchInto(String call, Operation operation, int context, Region array, long index, Span result) {
        Mode pending = operation == Operation.ATOMIC_FETCH ? Mode.FETCH_NBI : Mode.EXCHANGE_NBI;
        synchronized (DETECTOR) {
            pendingBuffer(call, Mode.RESULT, context, NO_LANE, array, result);
            accesses.element(array, index, accesses.origin(call, pending, array.element, context, NO_LANE, NO_PEER));
        }
    }

    @Override
    public void fetched(Region array, long offset) {
        accesses.acquire(array, (offset >> array.element.shift) - array.first);
        meetings.catchUp();
    }

    @Override
    public void watched(String call, Region array, long index) {
        if (array.allocation.isLive()) { // Or the wait has ended because another thread freed the array.
            accesses.element(array, index, accesses.origin(call, Mode.WATCH, array.element, 0, NO_LANE, NO_PEER));
            accesses.acquire(array, index);
            meetings.catchUp();
        }
    }

    @Override
    public void transfer(String call, Operation operation, int context, Span remote, Span buffer) {
        Region array = (Region) remote.array();
        Mode mode = modeOf(operation, false);
        synchronized (DETECTOR) {
            if (operation == Operation.PUT_NBI || operation == Operation.GET_NBI) {
                pendingBuffer(call, mode.writes ? Mode.SOURCE : Mode.RESULT, context, NO_LANE, array, buffer);
            } else {
                accesses.blocking(call, !mode.writes, buffer);
            }
            accesses.span(remote, accesses.origin(call, mode, array.element, context, NO_LANE, NO_PEER));
        }
    }

    @Override
    public void signal(
            Signalling kind,
            int context,
            Span remote,
            @Nullable Span buffer,
            @Nullable Allocation signals,
            long signal) {
        String call = kind.label;
        Region array = (Region) remote.array();
        int home = Accesses.homeOf(array);
        int lane = kind == Signalling.STORE ? Origin.STORE_LANE : Origin.SIGNAL_LANE;
        synchronized (DETECTOR) {
            if (buffer != null && !kind.isBlocking()) {
                pendingBuffer(call, Mode.SOURCE, context, lane, array, buffer);
            } else if (buffer != null) {
                accesses.blocking(call, false, buffer);
            }
            Mode data = buffer == null ? Mode.FLAG : Mode.PUT;
            accesses.span(remote, accesses.origin(call, data, array.element, context, lane, NO_PEER));
            long at = signals == null ? 0 : signal - ThisPe.offsetOf(home, signals.displacement());
            Origin update = accesses.origin(call, Mode.UPDATE, Element.LONG, context, lane, NO_PEER);
            DETECTOR.access(shadowOf(signals), home, at, Long.BYTES, update);
        }
    }

    @Override
    public void counted(@Nullable Allocation counter) {
        acquire(counter, ME, 0);
    }

    @Override
    public void exposed() {
        if (!segmentsNoted) {
            segmentsNoted = true;
            FILE.log.note("note: the race check does not see accesses through segment(), which this program calls");
        }
    }

    @Override
    public void racesAllowed(Region array) {
        accesses.allowRaces(array);
    }

    @Override
    public int contextCreated(ObservedTeam team) {
        return contexts.create(team);
    }

    @Override
    public void contextClosed(int context) {
        contexts.close(context);
    }

    @Override
    public void fence(int context) {
        DETECTOR.fence(context);
    }

    @Override
    public void quiet(int context) {
        if (context == 0) {
            DETECTOR.noteCallOfQuiet();
        }
        DETECTOR.quiet(context);
    }

    @Override
    public void quiet(int context, int pe) {
        DETECTOR.quiet(context, pe);
    }

    @Override
    public void locked(Allocation locks, long displacement) {
        acquire(locks, 0, displacement - locks.displacement());
    }

    @Override
    public void unlocking(Allocation locks, long displacement) {
        DETECTOR.quiet(0);
        DETECTOR.access(shadowOf(locks), 0, displacement - locks.displacement(), Long.BYTES, unlock);
    }

    /** Each PE's copy of a mailbox has a cell for each sender, and then two for {@code finish}. */
    @Override
    public void sending(Allocation mailbox, int pe) {
        DETECTOR.access(shadowOf(mailbox), pe, (long) ME * Long.BYTES, Long.BYTES, message);
    }

    @Override
    public void handling(Allocation mailbox, int source) {
        acquire(mailbox, ME, (long) source * Long.BYTES);
    }

    @Override
    public void finishing(Allocation mailbox, long round) {
        DETECTOR.quiet(0);
        DETECTOR.access(shadowOf(mailbox), ME, finishCell(round), Long.BYTES, unlock);
    }

    @Override
    public void finished(Allocation mailbox, long round) {
        for (int pe = 0; pe < ThisPe.PES; pe++) {
            acquire(mailbox, pe, finishCell(round));
        }
    }

    @Override
    public void note(String text) {
        FILE.log.note(text);
    }

    @Override
    public void entered(ObservedTeam team, Operation operation, int root) {
        meetings.enter(team, operation, root);
    }

    @Override
    public void arriving(ObservedTeam team) {
        switch (meetings.operation(team)) {
            case BARRIER, FOR_EACH, ALLOC, RESIZE, FREE -> DETECTOR.quiet(0);
            case ALL_STORE_SYNC -> DETECTOR.completeStores();
            case DESTROY -> contexts.closeAllOf(team);
            default -> {}
        }
        meetings.arrive(team);
    }

    @Override
    public void departed(ObservedTeam team) {
        meetings.depart(team);
        if (team.isWorld) {
            shadows.sweep(() -> {
                String call = meetings.operation(team) == Operation.RESIZE ? "resize" : "free";
                return accesses.origin(call, Mode.STORE, Element.BYTE, 0, NO_LANE, NO_PEER);
            });
        }
    }

    @Override
    public void planning(@Nullable Element element, long bytes) {
        shadows.plan(element, bytes, Site.current().text);
    }

    @Override
    public void backing() {
        shadows.back();
    }

    @Override
    public void allocated(Allocation allocation) {
        allocation.observed = OwnCopy.of(
                shadows.commit(allocation.block.shares()), ME, ThisPe.offsetOf(ME, allocation.displacement()));
    }

    @Override
    public void freeing(Allocation allocation) {
        shadows.free(shadowOf(allocation));
    }

    @Override
    public void starting() {
        contexts.closeAll();
        shadows.reset();
        meetings.arrive(null);
    }

    @Override
    public void started() {
        meetings.depart(null);
    }

    @Override
    public List<String> takeFindings() {
        DETECTOR.forgetReports();
        return FILE.log.takeFindings();
    }

    boolean mayBePending(Object array) {
        return DETECTOR.mayBePending(array);
    }

    /** The program's own use of a Java array. */
    void touch(Object array, int from, int count, boolean write, Site site) {
        Mode mode = write ? Mode.STORE : Mode.LOAD;
        String call = write ? "write" : "read";
        accesses.span(
                Span.of(array, from, count), accesses.origin(site, call, mode, Element.BYTE, 0, NO_LANE, NO_PEER));
    }

    /** The most frequent call by far. Most elements are one granule, and most loads repeat one since the last release. */
    private void plain(Region array, long index, int kind) {
        OwnCopy own = (OwnCopy) Objects.requireNonNull(array.allocation.observed);
        long cell = own.cells() + ((array.first + index) << Shadow.CELL_SHIFT);
        if (array.element != own.whole() || !PLAIN.isRepeated(cell, kind, own.bytes())) {
            plainAfresh(own, array, index, kind);
        }
    }

    /** {@link Checking} tells the JIT not to inline this, so that it does inline the short way. */
    private void plainAfresh(OwnCopy own, Region array, long index, int kind) {
        Site site = Site.current();
        Origin origin = kind == Stamp.READ ? site.get : site.set;
        if (origin == null) {
            origin = accesses.ofGetOrSet(site, kind == Stamp.READ);
        }
        Shadow shadow = own.shadow();
        int shift = array.element.shift;
        long at = ((array.first + index) << shift) - own.offset();
        if (shift <= shadow.shift()) {
            long cell = shadow.cell(ME, at);
            long bytes = shadow.bytesAt(at, 1 << shift);
            if (PLAIN.isRepeated(cell, kind, bytes) || PLAIN.record(cell, bytes, origin)) {
                return;
            }
        }
        DETECTOR.access(shadow, ME, at, 1 << shift, origin);
    }

    private void pendingBuffer(String call, Mode mode, int context, int lane, Region remote, Span buffer) {
        ArrayWatch.checker = this;
        accesses.span(buffer, accesses.origin(call, mode, remote.element, context, lane, Accesses.homeOf(remote)));
    }

    private void acquire(@Nullable Allocation block, int home, long at) {
        DETECTOR.acquire(shadowOf(block), home, at, Long.BYTES);
        meetings.catchUp();
    }

    /** Rounds alternate between two cells, so that a peer's next call does not seem to precede the end of this one. */
    private static long finishCell(long round) {
        return (ThisPe.PES + (round & 1)) * Long.BYTES;
    }

    private Shadow shadowOf(@Nullable Allocation allocation) {
        return allocation == null ? builtInCounter : Accesses.shadowOf(allocation);
    }

    private static Mode modeOf(Operation operation, boolean scalar) {
        return switch (operation) {
            case GET, GET_STRIDED, GET_BLOCKS, GATHER -> Mode.LOAD;
            case GET_NBI -> Mode.GET_NBI;
            case PUT, PUT_NBI, PUT_STRIDED, PUT_BLOCKS, SCATTER -> scalar ? Mode.FLAG : Mode.PUT;
            case ATOMIC_FETCH -> Mode.FETCH;
            case ATOMIC_SET,
                    ATOMIC_INC,
                    ATOMIC_ADD,
                    ATOMIC_AND,
                    ATOMIC_OR,
                    ATOMIC_XOR,
                    ATOMIC_MIN,
                    ATOMIC_MAX,
                    ATOMIC_UPDATE -> Mode.UPDATE;
            default -> Mode.EXCHANGE;
        };
    }

    private static Headroom headroom() {
        return Headroom.measure(Machine.current(), ThisPe.JOB.folder().orElse(null), ThisPe.PES);
    }

    private static CheckFile open() {
        try {
            return new CheckFile(Path.of(System.getProperty(Checking.FILE_PROPERTY)), ThisPe.PES, Arena.global());
        } catch (IOException e) {
            throw new ShmemException("init: cannot map the race checker's file (" + e.getMessage()
                    + "): raise the limit on virtual memory (ulimit -v), or run without --check");
        }
    }
}
