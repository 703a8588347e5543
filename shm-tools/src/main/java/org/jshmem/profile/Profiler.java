package org.jshmem.profile;

import static org.jshmem.profile.TallyLayout.END;
import static org.jshmem.profile.TallyLayout.LANES;
import static org.jshmem.profile.TallyLayout.LANES_USED;
import static org.jshmem.profile.TallyLayout.PAUSED_NANOS;
import static org.jshmem.profile.TallyLayout.PAUSED_SINCE;
import static org.jshmem.profile.TallyLayout.START;

import java.util.ArrayList;
import java.util.List;
import org.jshmem.Operation;
import org.jshmem.ShmemListener;
import org.jshmem.atomics.CallSite;

/** The listener in each PE. It counts every call, and times those that wait or move more than one word. */
final class Profiler implements ShmemListener {
    /** A stack walk takes microseconds, so only a wait this long is given its source line. */
    private static final long PLACED_WAIT_NANOS = 100_000;

    /** A thread, its lane, and when its present call began. */
    private static final class Caller {
        final Thread thread = Thread.currentThread();
        final Lane lane;
        long since;

        Caller(Lane lane) {
            this.lane = lane;
        }
    }

    private static final Lane SHARED = new Lane(Tallies.LAYOUT.lane(0));
    private static final List<Caller> OWNERS = new ArrayList<>();
    private static final ThreadLocal<Caller> CALLERS = ThreadLocal.withInitial(Profiler::enrol);

    /** Makes most calls, and is spared the thread-local look-up. */
    private static final Caller FIRST = CALLERS.get();

    Profiler() {
        Thread stopwatch = new Thread(() -> Tallies.set(END, System.nanoTime()), "jshmem-profile");
        Runtime.getRuntime().addShutdownHook(stopwatch);
        CallSite.find(); // The first walk loads classes, which would show as time spent by whoever waited first.
        Tallies.set(START, System.nanoTime());
    }

    @Override
    public void before(Operation operation, int pe, long bytes) {
        Caller caller = caller();
        if (isShared(caller.lane)) {
            synchronized (SHARED) {
                SHARED.count(operation, pe, bytes);
            }
        } else {
            caller.lane.count(operation, pe, bytes);
        }
        if (isTimed(operation, bytes)) {
            begin(caller, operation);
        }
    }

    @Override
    public void after(Operation operation, int pe, long bytes) {
        if (isTimed(operation, bytes)) {
            end(caller(), operation);
        }
    }

    @Override
    public synchronized void pcontrol(int level) {
        long since = Tallies.get(PAUSED_SINCE);
        if (level <= 0 && since == 0) {
            Tallies.set(PAUSED_SINCE, System.nanoTime());
        } else if (level > 0 && since != 0) {
            Tallies.add(PAUSED_NANOS, System.nanoTime() - since);
            Tallies.set(PAUSED_SINCE, 0);
        }
    }

    private static boolean isTimed(Operation operation, long bytes) {
        return bytes > Long.BYTES || Kinds.waits(operation);
    }

    private static void begin(Caller caller, Operation operation) {
        caller.since = System.nanoTime();
        if (Kinds.waits(operation) && !isShared(caller.lane)) {
            caller.lane.open(operation, caller.since);
        }
    }

    private static void end(Caller caller, Operation operation) {
        long nanos = System.nanoTime() - caller.since;
        String line = nanos > PLACED_WAIT_NANOS && Kinds.waits(operation) ? CallSite.find() : "";
        if (isShared(caller.lane)) {
            synchronized (SHARED) {
                record(SHARED, operation, line, nanos);
            }
        } else {
            record(caller.lane, operation, line, nanos);
        }
    }

    private static void record(Lane lane, Operation operation, String line, long nanos) {
        if (Kinds.waits(operation)) {
            lane.waited(operation, line, nanos);
        } else {
            lane.moved(nanos);
        }
    }

    @SuppressWarnings("ReferenceEquality")
    private static boolean isShared(Lane lane) {
        return lane == SHARED;
    }

    @SuppressWarnings("ReferenceEquality")
    private static Caller caller() {
        return Thread.currentThread() == FIRST.thread ? FIRST : CALLERS.get();
    }

    /** Gives a new thread the lane of one that has ended, or a fresh one, or else the shared one. */
    private static synchronized Caller enrol() {
        for (int i = 0; i < OWNERS.size(); i++) {
            // Seeing a thread ended also makes its writes visible.
            if (!OWNERS.get(i).thread.isAlive()) {
                OWNERS.set(i, new Caller(OWNERS.get(i).lane));
                return OWNERS.get(i);
            }
        }
        int lane = OWNERS.size() + 1;
        if (lane == LANES || !Tallies.back(Tallies.LAYOUT.lane(lane), Tallies.LAYOUT.site(0))) {
            return new Caller(SHARED);
        }
        Tallies.set(LANES_USED, lane);
        OWNERS.add(new Caller(new Lane(Tallies.LAYOUT.lane(lane))));
        return OWNERS.getLast();
    }
}
