package org.jshmem.launcher.output;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.concurrent.locks.LockSupport;

/**
 * The launcher's standard output or error. Unlike {@code System.out} it throws when a write fails, and unlike a {@code
 * FileOutputStream} it waits for a slow reader even if an earlier program has left the descriptor non-blocking.
 */
public final class DescriptorStream extends OutputStream {
    private static final long FIRST_NAP_NANOS = 50_000;
    private static final long LONGEST_NAP_NANOS = 10_000_000;

    /** A channel says how much it wrote, and gives 0 for EAGAIN. A stream throws, with an unknown part written. */
    private final FileChannel channel;

    /** Given a Java array, the channel would keep a buffer like this one for each relay's thread. */
    private final ByteBuffer buffer = ByteBuffer.allocateDirect(64 * 1024);

    public DescriptorStream(FileDescriptor descriptor) {
        channel = new FileOutputStream(descriptor).getChannel();
    }

    @Override
    public void write(int value) throws IOException {
        write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public synchronized void write(byte[] bytes, int offset, int length) throws IOException {
        for (int done = 0; done < length; done += buffer.limit()) {
            buffer.clear()
                    .put(bytes, offset + done, Math.min(length - done, buffer.capacity()))
                    .flip();
            // Java cannot poll such a descriptor. Making it blocking would change it for the other programs too.
            for (long nap = FIRST_NAP_NANOS; buffer.hasRemaining(); ) {
                if (channel.write(buffer) == 0) {
                    LockSupport.parkNanos(nap);
                    nap = Math.min(2 * nap, LONGEST_NAP_NANOS);
                }
            }
        }
    }
}
