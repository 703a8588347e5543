package org.jshmem.tests.support;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** A command that a test has started. Closing it kills whatever is left of it, and nothing else. */
public final class Running implements AutoCloseable {
    /** For a process to go once its end is due. Generous, since the machine may be busy. */
    public static final Duration PROMPTLY = Duration.ofSeconds(10);

    /** A variable that every process of this command inherits, so that even an orphan can be told from others'. */
    private final String mark = UUID.randomUUID().toString();

    private final Duration limit;
    private final Path out;
    private final Path err;
    private final Process process;

    Running(ProcessBuilder builder, Duration limit) {
        this.limit = limit;
        builder.environment().put("JSHMEM_TEST_MARK", mark);
        try {
            out = Files.createTempFile("command", ".out");
            err = Files.createTempFile("command", ".err");
            process = builder.redirectOutput(out.toFile())
                    .redirectError(err.toFile())
                    .start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public long pid() {
        return process.pid();
    }

    /** Standard output so far. */
    public String out() {
        return new String(read(out), UTF_8);
    }

    /** Standard error so far. */
    public String err() {
        return new String(read(err), UTF_8);
    }

    /** Writes to the standard input of an interactive command. */
    public void type(String text) throws IOException {
        process.getOutputStream().write(text.getBytes(UTF_8));
        process.getOutputStream().flush();
    }

    /** Sends a signal, such as {@code TERM}, to this command or to one of its processes. */
    public void signal(String name, long pid) {
        Command.bash("kill -s $1 $2", name, pid).run().assertHealthy();
    }

    /** Waits for something that must happen while the command runs. */
    public void until(String what, BooleanSupplier condition) {
        poll(() -> condition.getAsBoolean() || !process.isAlive(), limit);
        if (!condition.getAsBoolean()) {
            throw new AssertionError("never saw " + what + ": " + soFar());
        }
    }

    public Outcome await() {
        return await(limit);
    }

    /** Waits for the end, and fails the test if it comes too late or leaves a process behind. */
    public Outcome await(Duration within) {
        if (!poll(() -> !process.isAlive(), within)) {
            throw new AssertionError("still running after " + within + ": " + soFar());
        }
        // Only a command that was killed has an excuse: its processes take a moment to notice.
        if (!poll(() -> processes().isEmpty(), process.exitValue() == 137 ? PROMPTLY : Duration.ofSeconds(1))) {
            throw new AssertionError("left behind: "
                    + processes().stream().map(ProcessHandle::info).toList() + "\n" + soFar());
        }
        return soFar();
    }

    /** The live processes of this command, itself included. */
    public List<ProcessHandle> processes() {
        return ProcessHandle.allProcesses().filter(this::isMarked).toList();
    }

    @Override
    public void close() {
        process.destroyForcibly();
        processes().forEach(ProcessHandle::destroyForcibly);
        out.toFile().delete();
        err.toFile().delete();
    }

    private Outcome soFar() {
        return new Outcome(process.isAlive() ? -1 : process.exitValue(), out(), err());
    }

    private boolean isMarked(ProcessHandle candidate) {
        try {
            return Files.readString(Path.of("/proc/" + candidate.pid(), "environ"), ISO_8859_1)
                    .contains(mark);
        } catch (IOException e) {
            return false; // It has gone, or is another user's.
        }
    }

    private static boolean poll(BooleanSupplier condition, Duration within) {
        long start = System.nanoTime();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - start > within.toNanos()
                    || Thread.currentThread().isInterrupted()) {
                return false;
            }
            LockSupport.parkNanos(10_000_000);
        }
        return true;
    }

    private static byte[] read(Path file) {
        try {
            return Files.readAllBytes(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
