package org.jshmem.launcher.supervise;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jshmem.atomics.sync.WaitReport;
import org.jshmem.atomics.sync.WaitStatus;
import org.jshmem.heap.job.FailureRecord;
import org.jshmem.heap.job.JobControl;
import org.jshmem.launcher.exit.ExitStatus;
import org.jshmem.launcher.output.JobOutput;
import org.jshmem.launcher.output.LineSink;
import org.jshmem.launcher.output.Reporter;
import org.jspecify.annotations.Nullable;

/** Watches a job's PEs until all are gone, ends them when there is a reason to, and gives the verdict. */
public final class Supervisor {
    /*
     * A job ends early in one of two ways. After a failure the PEs that have closed may finish, and the status is the
     * first failure's. After a stop (globalExit, the timeout, a signal, lost output, a lost host) every PE is ended, and the status
     * is the stop's, unless a failure came before it.
     *
     * This thread never writes while a PE is alive: a reader that does not read must not keep PEs from being ended.
     */
    private static final long TICK_MILLIS = 20;

    /** For a PE on its way to {@code close}, or to the line that explains why the job ends. */
    private static final Duration TIME_TO_CLOSE = Duration.ofMillis(500);

    /** With the time to close, this ends a failed job within two seconds. */
    private static final Duration HOOKS_AFTER_FAILURE = Duration.ofSeconds(1);

    private static final Duration HOOKS_AFTER_STOP = Duration.ofSeconds(2);

    /** How long a job that was told to end waits for its output to be read. */
    private static final Duration LAST_OUTPUT = Duration.ofSeconds(2);

    private final JobControl control;
    private final List<PeProcess> pes;
    private final JobOutput output;
    private final @Nullable Duration timeout;
    private final BooleanSupplier cancelled;

    /** Says what has gone wrong with a host or a link, if anything. Null for a job on the launcher's own host. */
    private final @Nullable Supplier<@Nullable String> trouble;

    private final StallWatch stalls;
    private final Reporter reporter;
    private final Failures failures;
    private long startedAt = System.nanoTime();

    private @Nullable Stop stop;
    private boolean failedFirst;
    private long failedAt;
    private boolean announced;
    private boolean troubled;

    /** A decision to end every PE once a pause is over. */
    private record Stop(int status, Duration pause, long at) {}

    Supervisor(
            JobControl control,
            List<PeProcess> pes,
            JobOutput output,
            @Nullable Duration timeout,
            BooleanSupplier cancelled,
            @Nullable Supplier<@Nullable String> trouble) {
        this.control = control;
        this.trouble = trouble;
        this.pes = pes;
        this.output = output;
        this.timeout = timeout;
        this.cancelled = cancelled;
        stalls = new StallWatch(pes, control.settings().cpus());
        reporter = new Reporter(output.error());
        failures = new Failures(control);
    }

    /** A timeout as the user would write it. */
    public static String inSeconds(Duration timeout) {
        return BigDecimal.valueOf(timeout.toMillis(), 3).stripTrailingZeros().toPlainString();
    }

    /** For a job whose start has used up a part of its timeout. The time is as {@link System#nanoTime}. */
    public void countTimeoutFrom(long nanoTime) {
        startedAt = nanoTime;
    }

    public Verdict watch() throws InterruptedException {
        while (true) {
            noticeFailures();
            PeProcess running = firstRunning();
            if (running == null) {
                break;
            }
            noticeStops();
            if (stop != null) {
                endAll(stop);
            } else if (failedFirst) {
                endAfterFailure();
            } else if (stalls.isTimeToWarn()) {
                reporter.warn("warning: every PE has been waiting for " + StallWatch.SECONDS + " s. The job goes on,"
                        + " since another thread may yet end a wait\n" + WaitReport.of(control));
            }
            running.awaitExit(TICK_MILLIS);
        }
        drain();
        reporter.report(failures.takeReport());
        noticeLostMessages();
        while (!reporter.isDone() && !isOutOfPatience()) {
            noticeCancellation();
        }
        return new Verdict(status(), reporter.text());
    }

    /** Any thread may ask. */
    public String activity() {
        return WaitReport.of(control);
    }

    private int status() {
        if (failedFirst) {
            return failures.first().status();
        }
        return stop == null ? 0 : stop.status();
    }

    private @Nullable PeProcess firstRunning() {
        for (PeProcess pe : pes) {
            if (!pe.isGone()) {
                return pe;
            }
        }
        return null;
    }

    private void noticeFailures() {
        for (PeProcess pe : pes) {
            if (!pe.isGone()) {
                noticeFailureOf(pe);
            }
        }
        noticeCancellation(); // Ctrl-C reaches the PEs too, and their exits are then no failures.
        noticeTrouble();
        if (!failures.isEmpty() && !failedFirst && (stop == null || yieldsToFailure(stop))) {
            failedFirst = true;
            failedAt = System.nanoTime();
            control.markEnding();
        }
        OptionalInt requested = control.globalExit();
        if (requested.isPresent()) {
            stop(requested.getAsInt(), TIME_TO_CLOSE);
        }
    }

    /** A death is noticed late, so until the PEs are signalled any failure overrules {@code globalExit(0)}. */
    private static boolean yieldsToFailure(Stop stop) {
        return stop.status() == 0 && !hasPassed(stop.pause(), stop.at());
    }

    private void noticeFailureOf(PeProcess pe) {
        // The exit is read first: what the PE wrote before it is then sure to be seen.
        boolean exited = pe.noticeExit();
        int status = exited ? pe.exitValue() : 0;
        if (failures.has(pe.number)) {
            return;
        }
        FailureRecord.Cause cause = pe.block.failure().read().orElse(null);
        if (cause != null) {
            failures.add(new Failure(
                    pe.number,
                    ExitStatus.FAILURE,
                    cause,
                    WaitStatus.of(pe.block).blames()));
        } else if (status != 0) {
            if (!pe.wasSignalled()
                    && !cancelled.getAsBoolean()
                    && control.globalExit().orElse(0) == 0) {
                failures.add(new Failure(
                        pe.number, status, null, WaitStatus.of(pe.block).blames()));
            }
        } else if (exited) {
            pe.block.markExited();
        }
    }

    private void noticeStops() {
        noticeLostOutput();
        if (stop == null && isOverdue()) {
            String seconds = inSeconds(Objects.requireNonNull(timeout));
            reporter.report(
                    List.of("timeout: the job has not ended after " + seconds + " s\n" + WaitReport.of(control)));
            stop(ExitStatus.TIMEOUT, Duration.ZERO);
        }
    }

    private void noticeTrouble() {
        String report = trouble == null || troubled ? null : trouble.get();
        if (report != null) {
            troubled = true;
            stop = stop != null && stop.status() == 0 ? null : stop; // Output may be lost, as below.
            if (!cancelled.getAsBoolean()) {
                reporter.report(List.of(report));
            }
            stop(ExitStatus.FAILURE, Duration.ZERO);
        }
    }

    private void noticeCancellation() {
        if (cancelled.getAsBoolean()) {
            stop(ExitStatus.CANCELLED, Duration.ZERO);
        }
    }

    /** A job that fails anyway, or that has ended by {@code globalExit}, keeps its status. */
    private void noticeLostMessages() throws InterruptedException {
        if (status() != 0 || control.globalExit().isPresent()) {
            return;
        }
        List<String> report = LostMessages.report(control, () -> {
            noticeTrouble();
            noticeCancellation();
            return stop != null;
        });
        if (!report.isEmpty()) {
            reporter.report(report);
            stop(ExitStatus.FAILURE, Duration.ZERO);
        }
    }

    private void noticeLostOutput() {
        LineSink failed = output.failedSink();
        if (failed == null || (stop != null && stop.status() != 0)) {
            return;
        }
        stop = null; // Output was lost, so globalExit(0) does not hold.
        if (failed.isBrokenPipe()) {
            stop(ExitStatus.OUTPUT_CLOSED, Duration.ZERO);
        } else {
            reporter.report(List.of(failed.describeFailure()));
            stop(ExitStatus.FAILURE, Duration.ZERO);
        }
    }

    private void stop(int status, Duration pause) {
        if (stop == null) {
            stop = new Stop(status, pause, System.nanoTime());
            control.markEnding();
        }
    }

    private void endAll(Stop stop) {
        if (hasPassed(stop.pause(), stop.at())) {
            for (PeProcess pe : pes) {
                pe.end(HOOKS_AFTER_STOP);
            }
        }
    }

    private void endAfterFailure() throws InterruptedException {
        if (!hasPassed(TIME_TO_CLOSE, failedAt)) {
            return;
        }
        BitSet spared = new BitSet();
        boolean othersGone = true;
        for (PeProcess pe : pes) {
            if (!pe.isGone() && pe.block.isClosed() && !pe.wasSignalled() && !failures.has(pe.number)) {
                spared.set(pe.number);
            } else {
                pe.end(HOOKS_AFTER_FAILURE);
                othersGone = othersGone && (announced || pe.isDrained());
            }
        }
        // The spared PEs may take long, so the user hears of the failure now.
        if (!announced && othersGone && hasPassed(TIME_TO_CLOSE.plus(HOOKS_AFTER_FAILURE), failedAt)) {
            announced = true;
            List<String> messages = new ArrayList<>(failures.takeReport());
            if (!spared.isEmpty()) {
                messages.add(WaitReport.name(spared) + " had closed, and may finish");
            }
            reporter.report(messages);
        }
    }

    private void drain() throws InterruptedException {
        if (stop != null && stop.status() == 0) {
            stop = null; // It has done its work, and must not hide a timeout that cuts the output short.
        }
        for (PeProcess pe : pes) {
            while (!pe.isDrained() && !isOutOfPatience()) {
                noticeStops();
                noticeCancellation();
            }
        }
        output.closeFiles();
        noticeLostOutput();
        noticeTrouble();
    }

    /** A slow reader is waited for, as by any program, unless the job was told to end by now. */
    private boolean isOutOfPatience() {
        return (cancelled.getAsBoolean() || isOverdue())
                && stop != null
                && hasPassed(HOOKS_AFTER_STOP.plus(LAST_OUTPUT), stop.at());
    }

    private boolean isOverdue() {
        return timeout != null && hasPassed(timeout, startedAt);
    }

    private static boolean hasPassed(Duration time, long since) {
        return System.nanoTime() - since >= TimeUnit.NANOSECONDS.convert(time);
    }
}
