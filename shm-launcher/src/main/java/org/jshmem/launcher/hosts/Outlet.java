package org.jshmem.launcher.hosts;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.util.Arrays;

/** The writing end of a stream in a {@link Channel}. As with a pipe, a write waits for a reader that is far behind. */
final class Outlet extends OutputStream {
    static final int WINDOW_BYTES = 128 << 10;

    private final Channel channel;
    private final int stream;
    private int credit = WINDOW_BYTES;
    private boolean closed;

    Outlet(Channel channel, int stream) {
        this.channel = channel;
        this.stream = stream;
    }

    synchronized void credit(int bytes) {
        credit += bytes;
        notifyAll();
    }

    synchronized void fail() {
        closed = true;
        notifyAll();
    }

    @Override
    public void write(int value) throws IOException {
        write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public synchronized void write(byte[] bytes, int offset, int length) throws IOException {
        for (int done = 0, count; done < length; done += count) {
            try {
                while (credit == 0 && !closed) {
                    wait();
                }
            } catch (InterruptedException e) {
                throw new InterruptedIOException();
            }
            if (closed) {
                throw new IOException("the stream to the other host is closed");
            }
            count = Math.min(length - done, credit);
            credit -= count;
            channel.send(new HostMessage.Data(stream, Arrays.copyOfRange(bytes, offset + done, offset + done + count)));
        }
    }

    /** Ends the stream, and tells the reader that the source has failed. */
    synchronized void closeWithFailure(String reason) {
        if (!closed) {
            channel.send(new HostMessage.StreamFailed(stream, reason));
            fail();
        }
    }

    @Override
    public synchronized void close() {
        if (!closed) {
            channel.send(new HostMessage.Data(stream, new byte[0]));
            fail();
        }
    }
}
