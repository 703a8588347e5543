package org.jshmem;

import java.lang.invoke.VarHandle;
import org.jshmem.atomics.Deadlock;
import org.jshmem.atomics.Meeting;
import org.jshmem.atomics.Self;
import org.jshmem.heap.Attachment;
import org.jshmem.heap.Heap;
import org.jshmem.heap.job.EnvironmentVariable;
import org.jshmem.heap.job.HeapException;
import org.jshmem.heap.job.JobControl;
import org.jshmem.heap.job.PeBlock;
import org.jshmem.heap.linux.Syscalls;
import org.jspecify.annotations.Nullable;

/** This PE's way into the job and out of it: counts the open handles, and starts a session for the first. */
final class Lifecycle {
    private static @Nullable Lifecycle instance;
    private static volatile @Nullable Session session;
    private static int handles;

    private final Attachment job;
    private final Heap heap;
    private final TeamSlots slots;
    private final Meeting startUp;

    private Lifecycle(Attachment job) {
        this.job = job;
        heap = new Heap(job);
        slots = new TeamSlots(job);
        startUp = new Meeting(Session.allPes(), slots.offsets(TeamSlots.START_UP), Self.PE, true);
        if (Self.PE == 0) {
            announce(job);
        }
    }

    static boolean isOpen() {
        return session != null;
    }

    /** Holds the lock while it waits for the other PEs. No handle is open then, so no {@link #close} can block. */
    static synchronized Session open() {
        Session current = session;
        if (current != null) {
            handles++;
            return current;
        }
        if (instance == null) {
            instance = new Lifecycle(attach());
        }
        current = instance.start();
        session = current;
        handles = 1;
        return current;
    }

    static synchronized void close(Session closing) {
        VarHandle.fullFence(); // Completes this PE's operations.
        if (--handles == 0) {
            session = null;
            closing.close();
            Hooks.resume();
            attach().control().pe(Self.PE).advanceEpoch();
        }
    }

    static void globalExit(int status) {
        // A status is 8 bits, and a failure must not turn into a success.
        int code = status != 0 && (status & 0xff) == 0 ? 1 : status & 0xff;
        attach().control().requestGlobalExit(code); // First, because a stream that nobody reads blocks its flush.
        System.out.flush();
        System.err.flush();
        Runtime.getRuntime().exit(code);
    }

    private Session start() {
        long epoch = job.control().pe(Self.PE).advanceEpoch();
        startUp.renew();
        try {
            if (epoch > 1) {
                startUp.meet(0, "init"); // All have closed, so nobody uses this PE's old memory any more.
            }
            heap.reset();
            slots.reset();
            Session started = new Session(epoch, heap, slots);
            started.storeCounter.reset();
            startUp.meet(0, "init");
            job.control().pe(Self.PE).blame(PeBlock.NOBODY); // It has got over any earlier deadlock.
            return started;
        } catch (Deadlock proof) {
            job.control().pe(Self.PE).advanceEpoch();
            throw DeadlockException.of(proof);
        }
    }

    private static Attachment attach() {
        try {
            return Attachment.get();
        } catch (HeapException e) {
            throw new ShmemException(String.valueOf(e.getMessage()));
        }
    }

    private static void announce(Attachment job) {
        if (EnvironmentVariable.VERSION.in(System.getenv()).isPresent()) {
            System.err.println(Shmem.name() + ", OpenSHMEM " + Shmem.majorVersion() + "." + Shmem.minorVersion());
        }
        if (EnvironmentVariable.INFO.in(System.getenv()).isPresent()) {
            for (EnvironmentVariable variable : EnvironmentVariable.values()) {
                System.err.println("SHMEM_" + variable + ": " + variable.meaning() + " (now "
                        + variable.in(System.getenv())
                                .map(value -> "'" + value + "'")
                                .orElse("unset") + ")");
            }
        }
        JobControl control = job.control();
        if (control.settings().verbose()) {
            job.log("layout: " + control.describeLayout());
            job.log("waiting: " + (control.settings().crowded() ? "yield" : "spin, yield") + ", then sleep on "
                    + (Syscalls.AVAILABLE ? "a futex" : "a monitor") + "; " + Self.PES + " PEs share "
                    + control.settings().cpus() + " CPUs");
        }
    }
}
