package org.jshmem.launcher.hosts;

import java.io.InputStream;
import java.io.InterruptedIOException;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** The reading end of a stream in a {@link Channel}. */
final class Inlet extends InputStream {
    private final Channel channel;
    private final int stream;
    private final Deque<byte[]> chunks = new ArrayDeque<>();
    private int position;
    private int uncredited;
    private boolean ended;
    private boolean cut;
    private @Nullable String failure;

    Inlet(Channel channel, int stream) {
        this.channel = channel;
        this.stream = stream;
    }

    synchronized void add(byte[] chunk) {
        if (chunk.length == 0) {
            ended = true;
        } else {
            chunks.add(chunk);
        }
        notifyAll();
    }

    /** Ends the stream because the channel is gone, unless it has ended already. */
    synchronized void cut() {
        cut |= !ended;
        add(new byte[0]);
    }

    /** Ends the stream because the other side could not read its source. */
    synchronized void fail(String reason) {
        failure = reason;
        add(new byte[0]);
    }

    synchronized boolean isCut() {
        return cut;
    }

    /** What {@link #fail} was given; null if it has not been called. */
    synchronized @Nullable String failure() {
        return failure;
    }

    /** Whether more may come than has already. */
    synchronized boolean isOpen() {
        return !ended;
    }

    @Override
    public synchronized int available() {
        return chunks.isEmpty() ? 0 : chunks.element().length - position;
    }

    @Override
    public int read() throws InterruptedIOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public synchronized int read(byte[] bytes, int offset, int length) throws InterruptedIOException {
        try {
            while (chunks.isEmpty() && !ended) {
                wait();
            }
        } catch (InterruptedException e) {
            throw new InterruptedIOException();
        }
        if (chunks.isEmpty()) {
            return -1;
        }
        int count = Math.min(length, available());
        System.arraycopy(chunks.element(), position, bytes, offset, count);
        position += count;
        if (position == chunks.element().length) {
            chunks.remove();
            position = 0;
        }
        uncredited += count;
        if (uncredited >= Outlet.WINDOW_BYTES / 2) {
            channel.send(new HostMessage.Credit(stream, uncredited));
            uncredited = 0;
        }
        return count;
    }
}
