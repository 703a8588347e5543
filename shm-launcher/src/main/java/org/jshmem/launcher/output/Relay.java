package org.jshmem.launcher.output;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Carries one stream of one PE to its sink, in whole lines. */
public final class Relay extends Thread {
    private static final int LONGEST_LINE = 1 << 20;

    /** How long the bytes of an unfinished line are kept back, in case its end follows. */
    private static final long KEEP_BACK_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

    private static final long FIRST_NAP_NANOS = TimeUnit.MICROSECONDS.toNanos(20);
    private static final long LONGEST_NAP_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

    /** How long a read may take, once the PE is gone, before it is clear that only a child of the PE holds the pipe. */
    private static final long ABANDON_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

    private final int pe;
    private final BooleanSupplier mayWrite;
    private final InputStream in;
    private final LineSink sink;
    private byte[] buffer = new byte[8192];
    private int length;
    private boolean atLineStart = true;

    /** Since when the oldest byte in the buffer has been kept back. */
    private long keptSince;

    /** When the read in progress began, if nothing is left to write; otherwise 0. */
    private volatile long idleSince;

    /** This thread's folder in {@code /proc}, once it runs. */
    private volatile Path task = Path.of("/proc/thread-self");

    /** The test says whether the PE may write more. */
    public Relay(int pe, BooleanSupplier mayWrite, InputStream in, LineSink sink) {
        super(null, null, "jshmem-relay", 256 * 1024);
        setDaemon(true);
        this.pe = pe;
        this.mayWrite = mayWrite;
        this.in = in;
        this.sink = sink;
    }

    @Override
    public void run() {
        findTask();
        try (in) {
            for (int kept = 0; fill(); kept = length) {
                int end = length;
                while (end > kept && buffer[end - 1] != '\n') {
                    end--;
                }
                if (end > kept) {
                    pass(end);
                }
                if (end > kept || kept == 0) {
                    keptSince = System.nanoTime();
                }
                if (length == LONGEST_LINE || (length > 0 && !moreComesInTime())) {
                    pass(length);
                }
            }
            pass(length);
        } catch (IOException | InterruptedException | RuntimeException | Error e) {
            sink.fail(e);
        } finally {
            if (!atLineStart) {
                sink.release(pe);
            }
        }
    }

    /** Whether all that the PE wrote has been passed on. Waits a moment for that. Call it once the PE is gone. */
    public boolean isDrained(long goneAt) throws InterruptedException {
        join(10);
        long since = idleSince;
        long now = System.nanoTime();
        return !isAlive()
                || (since != 0
                        && Math.min(now - since, now - goneAt) > ABANDON_NANOS
                        && isAsleep()
                        && since == idleSince);
    }

    private void findTask() {
        try {
            task = task.toRealPath();
        } catch (IOException e) {
            // Then isAsleep never says yes, and the job waits for the end of the stream.
        }
    }

    /** A thread that a busy machine has not yet run looks idle too, but the kernel knows that it has work. */
    private boolean isAsleep() {
        try {
            String stat = Files.readString(task.resolve("stat"), StandardCharsets.ISO_8859_1);
            return stat.startsWith(") S", stat.lastIndexOf(')'));
        } catch (IOException e) {
            return !isAlive();
        }
    }

    private boolean fill() throws IOException {
        if (length > buffer.length / 2 && buffer.length < LONGEST_LINE) {
            buffer = Arrays.copyOf(buffer, 2 * buffer.length);
        }
        idleSince = length == 0 ? System.nanoTime() : 0;
        int count = in.read(buffer, length, buffer.length - length);
        idleSince = 0;
        length += Math.max(count, 0);
        return count >= 0;
    }

    /** A pipe has no read with a time limit, so this polls, but only while a line is unfinished. */
    private boolean moreComesInTime() throws IOException {
        long nap = FIRST_NAP_NANOS;
        while (System.nanoTime() - keptSince < KEEP_BACK_NANOS) {
            boolean alive = mayWrite.getAsBoolean(); // Read first: a PE may write just before it exits.
            if (in.available() > 0) {
                return true;
            }
            if (!alive) {
                return false;
            }
            LockSupport.parkNanos(nap);
            nap = Math.min(2 * nap, LONGEST_NAP_NANOS);
        }
        return false;
    }

    private void pass(int count) throws InterruptedException {
        if (count > 0) {
            sink.write(pe, buffer, count, atLineStart);
            atLineStart = buffer[count - 1] == '\n';
            length -= count;
            System.arraycopy(buffer, count, buffer, 0, length);
        }
    }
}
