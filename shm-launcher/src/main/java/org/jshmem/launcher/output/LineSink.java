package org.jshmem.launcher.output;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A stream or file for the PEs' output. Where they share it, it keeps a PE's unfinished line together, for a while. */
public final class LineSink {
    public static final String PREFIX = "shmemrun: ";

    private static final long HOLD_NANOS = TimeUnit.SECONDS.toNanos(3);
    private static final int NOBODY = -1;

    private final String name;
    private final OutputStream out;
    private final boolean tagged;
    private volatile @Nullable IOException failure;

    /** The PE that wrote the last byte, if that was no newline. */
    private int unfinished = NOBODY;

    /** Until when the other PEs wait for that one, as {@link System#nanoTime}. */
    private long heldUntil;

    LineSink(String name, OutputStream out, boolean tagged) {
        this.name = name;
        this.out = out;
        this.tagged = tagged;
    }

    /**
     * Writes whole lines, or a piece of one.
     *
     * @param startsLine whether the first byte starts a line. A line holds the others up once only, or a row of
     *     progress dots would do so for ever
     */
    synchronized void write(int pe, byte[] bytes, int length, boolean startsLine) throws InterruptedException {
        while (unfinished != NOBODY && unfinished != pe && heldUntil - System.nanoTime() > 0) {
            TimeUnit.NANOSECONDS.timedWait(this, heldUntil - System.nanoTime());
        }
        if (tagged) {
            byte[] lines = tag(pe, bytes, length, startsLine);
            emit(lines, lines.length);
        } else {
            emit(bytes, length);
        }
        if (bytes[length - 1] == '\n') {
            unfinished = NOBODY;
            notifyAll();
        } else {
            unfinished = pe;
            heldUntil = startsLine ? System.nanoTime() + HOLD_NANOS : heldUntil;
        }
    }

    /** Stops waiting for the end of a PE's line. */
    synchronized void release(int pe) {
        if (unfinished == pe) {
            heldUntil = System.nanoTime();
            notifyAll();
        }
    }

    /** Writes a message of the launcher's, on lines of its own. */
    public synchronized void say(String message) {
        byte[] bytes = ((unfinished == NOBODY ? "" : "\n") + PREFIX + message + "\n").getBytes(StandardCharsets.UTF_8);
        emit(bytes, bytes.length);
        unfinished = NOBODY;
        notifyAll();
    }

    /** Why the stream takes no more, if it does not. What comes after that is dropped. */
    public @Nullable IOException failure() {
        return failure;
    }

    /** The report of {@link #failure}. */
    public String describeFailure() {
        return "cannot write " + name + ": " + Objects.requireNonNull(failure).getMessage();
    }

    /** Records that output was lost. The first cause stays. */
    void fail(Throwable cause) {
        if (failure == null) {
            failure = cause instanceof IOException io ? io : new IOException(cause);
        }
    }

    /** Takes no lock, since a write may be blocked for ever. */
    void close() {
        try {
            out.close();
        } catch (IOException e) {
            fail(e);
        }
    }

    /** Whether the reader has gone. Java gives only the C library's message, which is in the user's language. */
    public boolean isBrokenPipe() {
        try {
            Pipe pipe = Pipe.open();
            pipe.source().close();
            try (Pipe.SinkChannel broken = pipe.sink()) {
                broken.write(ByteBuffer.allocate(1));
            }
            return false;
        } catch (IOException e) {
            return failure != null && Objects.equals(e.getMessage(), failure.getMessage());
        }
    }

    private byte[] tag(int pe, byte[] bytes, int length, boolean startsLine) {
        byte[] tag = ("[" + pe + "] ").getBytes(StandardCharsets.US_ASCII);
        ByteArrayOutputStream lines = new ByteArrayOutputStream(length + length / 4);
        boolean continues = unfinished == pe && !startsLine;
        if (unfinished != NOBODY && !continues) {
            lines.write('\n');
        }
        int start = 0;
        for (int i = 0; i < length; i++) {
            if (bytes[i] == '\n' || i == length - 1) {
                if (start > 0 || !continues) {
                    lines.writeBytes(tag);
                }
                lines.write(bytes, start, i + 1 - start);
                start = i + 1;
            }
        }
        return lines.toByteArray();
    }

    private void emit(byte[] bytes, int length) {
        try {
            if (failure == null) {
                out.write(bytes, 0, length);
                out.flush();
                if (out instanceof PrintStream stream && stream.checkError()) {
                    throw new IOException("its PrintStream reports an error");
                }
            }
        } catch (IOException | RuntimeException | Error e) { // The stream may be the caller's own code.
            fail(e);
        }
    }
}
