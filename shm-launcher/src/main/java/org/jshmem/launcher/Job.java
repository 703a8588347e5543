package org.jshmem.launcher;

import java.io.OutputStream;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jshmem.heap.job.HeapException;
import org.jshmem.launcher.exit.StartException;
import org.jshmem.launcher.supervise.PeGroup;
import org.jshmem.launcher.supervise.Supervisor;
import org.jspecify.annotations.Nullable;

/**
 * A running job. One JVM can run several at once, and each keeps it alive until it ends. Thread-safe.
 *
 * {@snippet :
 * try (Job job = Job.builder(Program.jar(Path.of("App.jar"))).pes(4).start()) {
 *     int status = job.waitFor().status();
 * }
 * }
 */
public final class Job implements AutoCloseable {
    /** The PEs are killed well within this. Only an output stream that blocks takes longer. */
    private static final Duration CLOSE_LIMIT = Duration.ofSeconds(6);

    private final CompletableFuture<PeGroup> started = new CompletableFuture<>();
    private final CompletableFuture<JobResult> result = new CompletableFuture<>();
    private final CountDownLatch ended = new CountDownLatch(1);
    private final JobOptions options;
    private volatile boolean cancelled;
    private volatile @Nullable Supervisor supervisor;

    Job(JobOptions options) {
        this.options = options;
    }

    /** Begins to describe a job that runs this program. */
    public static JobBuilder builder(Program program) {
        return new JobBuilder(program);
    }

    /** Waits until every PE is gone and its output is written. An interrupt leaves the job running. */
    public JobResult waitFor() throws InterruptedException {
        ended.await();
        return join(result);
    }

    /** As {@link #waitFor()}, but empty if the job is still running after that long. */
    public Optional<JobResult> waitFor(Duration limit) throws InterruptedException {
        return ended.await(TimeUnit.NANOSECONDS.convert(limit), TimeUnit.NANOSECONDS)
                ? Optional.of(join(result))
                : Optional.empty();
    }

    /** How the job ended; empty while it runs. */
    public Optional<JobResult> result() {
        return result.isDone() ? Optional.of(join(result)) : Optional.empty();
    }

    /** Who waits where at this moment, as a timeout reports it; an empty text once the job has ended. */
    public String activity() {
        Supervisor running = supervisor;
        try {
            return running == null ? "" : running.activity();
        } catch (IllegalStateException e) {
            return ""; // The job's file is no longer mapped.
        }
    }

    /** The process id of a PE, on its own host. */
    public long pid(int pe) {
        return join(started).pid(pe);
    }

    /** PE 0's standard input, if the builder was given {@link ProcessBuilder.Redirect#PIPE}. */
    public OutputStream input() {
        return join(started).input();
    }

    /**
     * Ends the job with status 143 if it is still running, and waits for that. Shutdown hooks get two seconds. Ignores
     * interrupts, and keeps the thread's flag.
     */
    @Override
    public void close() {
        cancelled = true;
        long deadline = System.nanoTime() + CLOSE_LIMIT.toNanos();
        boolean interrupted = false;
        while (ended.getCount() > 0 && deadline - System.nanoTime() > 0) {
            try {
                waitForEnd(deadline);
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private boolean waitForEnd(long deadline) throws InterruptedException {
        return ended.await(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
    }

    /** Sends a signal to every PE. */
    void signal(int number) {
        join(started).signal(number);
    }

    boolean isCancelled() {
        return cancelled;
    }

    /** The kernel kills a PE when the thread that started it ends, so each job has a thread that outlives its PEs. */
    void start() {
        Thread owner = new Thread(this::run, "jshmem-job");
        owner.setDaemon(false);
        owner.start();
        join(started);
    }

    private void run() {
        try {
            JobResult outcome;
            try (Launch launch = new Launch(options)) {
                supervisor = launch.start(this::isCancelled);
                started.complete(launch.pes());
                outcome = launch.finish(supervisor.watch());
            }
            result.complete(outcome);
        } catch (HeapException e) {
            fail(new LaunchException(new StartException(String.valueOf(e.getMessage()), e)));
        } catch (StartException e) {
            fail(new LaunchException(e));
        } catch (InterruptedException | RuntimeException | Error e) {
            fail(e);
        } finally {
            ended.countDown();
        }
    }

    private void fail(Throwable cause) {
        started.completeExceptionally(cause);
        result.completeExceptionally(cause);
    }

    private static <T> T join(CompletableFuture<T> future) {
        try {
            return future.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof LaunchException refusal ? refusal : e;
        }
    }
}
