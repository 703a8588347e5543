package org.jshmem.internal.session;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.jshmem.DeadlockException;
import org.jshmem.ShmemException;
import org.jshmem.atomics.sync.Deadlock;
import org.jshmem.atomics.sync.Epoch;
import org.jshmem.atomics.sync.FlatRendezvous;
import org.jshmem.atomics.sync.Rendezvous;
import org.jshmem.atomics.sync.Wait;
import org.jshmem.atomics.sync.WaitStatus;
import org.jshmem.heap.Attachment;
import org.jshmem.heap.Heap;
import org.jshmem.heap.ThisPe;
import org.jshmem.heap.job.EnvironmentVariable;
import org.jshmem.heap.job.HeapException;
import org.jshmem.heap.job.JobControl;
import org.jshmem.heap.linux.Syscalls;
import org.jshmem.internal.collective.Staging;
import org.jshmem.internal.jit.CompilerDirective;
import org.jshmem.internal.observer.Observers;
import org.jshmem.internal.team.TeamSlots;
import org.jshmem.internal.team.TeamState;
import org.jshmem.internal.waiting.ByteCounter;
import org.jshmem.internal.waiting.LocalWait;
import org.jspecify.annotations.Nullable;

/** This PE's way into the job and out of it. It lasts as long as the JVM, and starts one session after another. */
public final class Lifecycle {
    private final Attachment job;
    private final Heap heap;
    private final TeamSlots slots;
    private final Staging staging;
    private final StartUp startUp;
    private @Nullable Epoch last;
    private @Nullable Throwable brokenBy;

    private Lifecycle(Attachment job) {
        this.job = job;
        heap = new Heap(job);
        slots = new TeamSlots(job);
        staging = new Staging(job);
        startUp = new StartUp(slots, job.pe());
    }

    /** Joins the job. The library's name and OpenSHMEM's version are what {@code SHMEM_VERSION} prints. */
    public static Lifecycle attach(String name, int major, int minor) {
        CompilerDirective.add();
        Attachment job = attachment();
        if (job.pe() == 0) {
            announce(job, name, major, minor);
        }
        return new Lifecycle(job);
    }

    /** Meets the named job's other PEs, so that {@link #attach} finds that job. A null timeout is none. */
    public static void join(String name, int pe, int pes, @Nullable Duration timeout) {
        // Not by LocalWait.nanosOf: initialising a wait's class would attach this JVM to a job of one PE.
        long nanos = timeout == null ? Long.MAX_VALUE : Math.max(0, TimeUnit.NANOSECONDS.convert(timeout));
        try {
            Attachment.join(name, pe, pes, nanos);
        } catch (HeapException e) {
            throw new ShmemException(String.valueOf(e.getMessage()));
        }
    }

    public static void globalExit(int status) {
        // A status is 8 bits, and a failure must not turn into a success.
        int code = status != 0 && (status & 0xff) == 0 ? 1 : status & 0xff;
        attachment().control().requestGlobalExit(code); // First, because a stream that nobody reads blocks its flush.
        System.out.flush();
        System.err.flush();
        Runtime.getRuntime().exit(code);
    }

    /** Waits for the other PEs. The last session must have been closed, and one thread calls at a time. */
    public Session start() {
        if (brokenBy != null) {
            throw new IllegalStateException(
                    "init: this PE is unusable, because an earlier init left it out of step with the others", brokenBy);
        }
        Epoch epoch = Epoch.begin(job.control(), job.pe());
        try {
            return start(epoch);
        } catch (Deadlock proof) {
            epoch.close();
            throw new DeadlockException(proof.report());
        } catch (RuntimeException | Error e) {
            brokenBy = e;
            startUp.abandon(StartUp.ABANDONED);
            epoch.close();
            throw e;
        }
    }

    private Session start(Epoch epoch) {
        if (last != null) {
            new Drain(last).await(epoch, Wait.FOREVER);
        }
        last = epoch;
        if (!epoch.isFirst()) {
            startUp.meet(epoch); // All have closed, so nobody uses this PE's old memory any more.
        }
        heap.reset();
        slots.reset();
        ByteCounter.builtIn(epoch).reset();
        if (ThisPe.OBSERVED) {
            Observers.OBSERVER.starting();
        }
        startUp.setValue(Rendezvous.locality());
        startUp.meet(epoch);
        if (ThisPe.OBSERVED) {
            Observers.OBSERVER.started();
        }
        for (int pe = 0; pe < job.control().settings().pes(); pe++) {
            slots.setLocality(pe, startUp.value(pe));
        }
        WaitStatus.of(job.control().pe(job.pe())).blame(WaitStatus.NOBODY); // It has got over any earlier deadlock.
        TeamState world = slots.predefined(epoch, TeamSlots.WORLD);
        TeamState shared = slots.predefined(epoch, TeamSlots.SHARED);
        return new Session(epoch, heap, slots, staging, world, shared, new Allocations(world, heap));
    }

    private static Attachment attachment() {
        try {
            return Attachment.get();
        } catch (HeapException e) {
            throw new ShmemException(String.valueOf(e.getMessage()));
        }
    }

    private static void announce(Attachment job, String name, int major, int minor) {
        if (EnvironmentVariable.VERSION.in(System.getenv()).isPresent()) {
            System.err.println(name + ", OpenSHMEM " + major + "." + minor);
        }
        if (EnvironmentVariable.INFO.in(System.getenv()).isPresent()) {
            for (EnvironmentVariable variable : EnvironmentVariable.values()) {
                String value = variable.in(System.getenv())
                        .map(text -> "'" + text + "'")
                        .orElse("unset");
                System.err.println("SHMEM_" + variable + ": " + variable.meaning() + " (now " + value + ")");
            }
        }
        JobControl control = job.control();
        if (control.settings().verbose()) {
            job.log("layout: " + control.describeLayout());
            job.log("waiting: " + (control.settings().crowded() ? "yield" : "spin, yield") + ", then sleep on "
                    + (Syscalls.AVAILABLE ? "a futex" : "a monitor") + "; "
                    + control.settings().hostPes() + " PEs share "
                    + control.settings().cpus() + " CPUs");
        }
    }

    /** The rendezvous of {@code init}, to which a PE that has closed may yet come. Flat, since groups come from it. */
    private static final class StartUp extends FlatRendezvous {
        static final int ABANDONED = 1;

        StartUp(TeamSlots slots, int myPe) {
            super(slots.allPes, slots.offsets(slots.allPes, TeamSlots.START_UP), myPe, slots.worldHosts);
        }

        void meet(Epoch epoch) {
            if (!meet(epoch, 0, 0, "init", null)) {
                throw new ShmemException("init: it has failed on another PE, whose exception says why");
            }
        }

        @Override
        protected boolean endsWithinEpoch() {
            return false;
        }
    }

    /** Waits for the threads that were in a call when the last session closed. They must not touch the next one. */
    private final class Drain extends LocalWait {
        private final Epoch closed;

        Drain(Epoch closed) {
            this.closed = closed;
        }

        @Override
        protected boolean isOver() {
            return closed.isIdle() && slots.areIdle();
        }

        @Override
        protected String describe() {
            return "init, waiting for another thread to return from a call on the closed Shmem";
        }
    }
}
