package org.jshmem.heap.join;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileLock;
import java.util.BitSet;
import java.util.concurrent.locks.LockSupport;
import org.jshmem.heap.job.AddressSpace;
import org.jshmem.heap.job.EnvironmentVariable;
import org.jshmem.heap.job.HeapException;
import org.jshmem.heap.job.JobControl;
import org.jshmem.heap.job.JobFile;
import org.jshmem.heap.job.JobLayout;
import org.jshmem.heap.job.Seat.Terms;
import org.jshmem.heap.job.Version;
import org.jshmem.heap.linux.CpuTopology;
import org.jshmem.heap.linux.Machine;
import org.jshmem.heap.linux.Syscalls;

/** One PE's part in the meeting of a joined job. */
public final class Meeting {
    /*
     * The first PE to come writes a header, and each takes its seat. The one that finds all the seats taken settles the
     * job: it writes the final header, marks the PEs as met, and removes the file's name. All that is done under the
     * gate, and a PE may die between any two steps:
     *
     *   before it has a seat        the next to come finds a file with nobody in it, and starts a new one
     *   before the PEs have met     its seat is free for another, which settles the job again
     *   before the name is removed  whoever sees the mark removes it
     */
    public static final long FOREVER = Long.MAX_VALUE;

    private static final long POLL_NANOS = 2_000_000;
    private static final long LONGEST_POLL_NANOS = 50_000_000;
    private static final long SURVEY_NANOS = 500_000_000;
    private static final long REMINDER_NANOS = 10_000_000_000L;

    /** Others hold the gate only briefly, so even a PE with no time left waits this long for it. */
    private static final long GATE_NANOS = 1_000_000_000;

    private final JoinRequest request;
    private final long timeoutNanos;
    private final long start = System.nanoTime();
    private final long pid = ProcessHandle.current().pid();
    private final Terms terms;
    private boolean interrupted;

    private Meeting(JoinRequest request, long timeoutNanos) {
        this.request = request;
        this.timeoutNanos = timeoutNanos;
        terms = ownTerms(request.pes());
    }

    /**
     * Waits until all the job's PEs have come, and keeps the thread's interrupt flag.
     *
     * @throws HeapException if they disagree or the time runs out; this PE has then left, and may try again
     */
    public static Membership attend(JoinRequest request, long timeoutNanos) throws IOException {
        Meeting meeting = new Meeting(request, timeoutNanos);
        meeting.interrupted = Thread.interrupted(); // A pending interrupt would close the channel.
        try {
            MeetingFile.removeAbandoned();
            while (true) {
                MeetingFile file = MeetingFile.open(request.name());
                if (meeting.meetOrLeave(file)) {
                    return new Membership(request, file);
                }
            }
        } finally {
            if (meeting.interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** Returns false if the file turns out not to be the job's any more. */
    private boolean meetOrLeave(MeetingFile file) throws IOException {
        boolean met = false;
        try (Arena arena = Arena.ofConfined()) {
            JobControl control;
            try (FileLock _ = awaitGate(file)) {
                if (!file.hasName() || removeIfStale(file)) {
                    return false;
                }
                control = enter(file, arena);
                if (control.hasMet()) {
                    file.removeName();
                    return false;
                }
                takeSeat(file, control);
                settleIfComplete(file, control, arena);
            }
            awaitOthers(file, control);
            met = control.hasMet();
            return met;
        } finally {
            if (!met) {
                file.close();
                MeetingFile.removeAbandoned();
            }
        }
    }

    private static boolean removeIfStale(MeetingFile file) throws IOException {
        boolean stale = !file.isEmpty() && !file.isAnyonePresent();
        if (stale) {
            file.removeName();
        }
        return stale;
    }

    private JobControl enter(MeetingFile file, Arena arena) throws IOException {
        if (file.isEmpty()) {
            file.writeZeroes(0, JobFile.bytesBackedAtStart(new JobLayout(request.pes(), 0)));
            return format(file.mapControlBlocks(arena), terms);
        }
        try {
            return new JobControl(file.mapControlBlocks(arena));
        } catch (HeapException e) {
            throw new HeapException("the PEs that have come use another release than this one's, JShmem "
                    + Version.RELEASE + ": give all the same library");
        }
    }

    private void takeSeat(MeetingFile file, JobControl control) throws IOException {
        int pes = control.settings().pes();
        if (pes != request.pes()) {
            throw new HeapException("those that have come say that the job has " + pes + " PEs. "
                    + Attendance.of(file, control) + ". Give all the same number, or this job another name");
        }
        while (!file.trySeat(request.pe())) {
            if (file.isPresent(request.pe())) {
                throw new HeapException("that number is taken. " + Attendance.of(file, control)
                        + ". Give each PE its own number, or this job another name");
            }
        }
        control.pe(request.pe()).seat().write(pid, terms);
    }

    private void settleIfComplete(MeetingFile file, JobControl control, Arena arena) throws IOException {
        for (int pe = 0; pe < request.pes(); pe++) {
            if (control.pe(pe).seat().pid() == 0) {
                return; // Known without a system call for each PE.
            }
        }
        if (!Attendance.of(file, control).isComplete()) {
            return;
        }
        Terms common = terms;
        for (int pe = 0; pe < request.pes(); pe++) {
            common = common.and(control.pe(pe).seat().terms());
        }
        JobLayout layout = format(file.mapControlBlocks(arena), common).layout();
        // Longer than the job, for a JVM without native access to align its mapping by.
        file.writeZeroes(layout.fileBytes() + JobLayout.MAX_ALIGNMENT - 1, 1);
        control.markMet(common.nativeAccess());
    }

    private JobControl format(MemorySegment memory, Terms chosen) {
        return JobControl.format(
                memory, chosen.settings(request.pes()), chosen.space(), MeetingFile.FOLDER.toFile(), pid);
    }

    /** Returns once the file has no name: the PEs have met, or someone has deleted it. */
    private void awaitOthers(MeetingFile file, JobControl control) throws IOException {
        long nextSurvey = elapsed() + SURVEY_NANOS;
        boolean reminded = false;
        BitSet reported = new BitSet();
        while (file.hasName()) {
            if (control.hasMet()) {
                try (FileLock gate = file.tryGate()) {
                    if (gate != null) {
                        file.removeName();
                        return;
                    }
                }
            } else if (elapsed() >= timeoutNanos) {
                long millis = timeoutNanos / 1_000_000;
                giveUp(file, control, "not all PEs have come after " + millis / 1e3 + " s. ");
            } else if (elapsed() >= nextSurvey) {
                nextSurvey = elapsed() + SURVEY_NANOS;
                Attendance attendance = Attendance.of(file, control);
                boolean lost = !attendance.gone().isEmpty();
                if (lost && !request.restartable()) {
                    giveUp(file, control, "a task has ended before all had come. ");
                }
                boolean due = !reminded && elapsed() >= REMINDER_NANOS;
                if ((due || (lost && !attendance.gone().equals(reported))) && !control.hasMet()) {
                    System.err.println(
                            "jshmem: " + request + " goes on waiting. " + attendance + (due ? advice(file) : ""));
                }
                reminded |= due;
                reported = attendance.gone();
            }
            pause();
        }
    }

    /** Why PEs that are running may still not have come. */
    private String advice(MeetingFile file) throws IOException {
        String namesakes = file.describeNamesakes();
        if (!namesakes.isEmpty()) {
            return namesakes;
        }
        return ". Only JVMs that share one " + MeetingFile.FOLDER + " can meet"
                + (request.restartable() ? "" : ". " + JoinVariable.HOW_TO_RUN_ALONE);
    }

    /** Under the gate, so that the last PE either counts this one in, or finds it gone. */
    private void giveUp(MeetingFile file, JobControl control, String reason) throws IOException {
        try (FileLock _ = awaitGate(file)) {
            if (!control.hasMet()) {
                String message = reason + Attendance.of(file, control) + file.describeNamesakes();
                file.leaveSeat();
                throw new HeapException(message);
            }
        }
    }

    private FileLock awaitGate(MeetingFile file) throws IOException {
        long since = elapsed();
        while (true) {
            FileLock gate = file.tryGate();
            if (gate != null) {
                return gate;
            }
            if (elapsed() >= timeoutNanos && elapsed() - since >= GATE_NANOS) {
                throw new HeapException("the time has run out, while another PE stands still in the middle of joining:"
                        + " resume it, or end it");
            }
            pause();
        }
    }

    /** Longer as the wait goes on, since PEs that are started by hand may be hours apart. */
    private void pause() {
        LockSupport.parkNanos(Math.clamp(elapsed() / 100, POLL_NANOS, LONGEST_POLL_NANOS));
        interrupted |= Thread.interrupted();
    }

    private long elapsed() {
        return System.nanoTime() - start;
    }

    private static Terms ownTerms(int pes) {
        Runtime runtime = Runtime.getRuntime();
        BitSet cpus = new BitSet();
        for (int cpu : CpuTopology.current().allowedCpus()) {
            cpus.set(cpu);
        }
        int usable = runtime.availableProcessors(); // Fewer than it may run on only under a quota.
        return new Terms(
                AddressSpace.plan(pes, runtime.maxMemory(), Machine.current()),
                EnvironmentVariable.heapCap(System.getenv()),
                EnvironmentVariable.DEBUG.in(System.getenv()).isPresent(),
                Syscalls.AVAILABLE,
                cpus,
                usable < cpus.cardinality() ? usable : Integer.MAX_VALUE);
    }
}
