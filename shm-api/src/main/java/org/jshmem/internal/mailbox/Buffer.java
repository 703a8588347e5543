package org.jshmem.internal.mailbox;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/**
 * A batch of messages in the Java heap. Each is its length and then its bytes, with no padding. A length is one byte,
 * or {@link #LONG_LENGTH} and an int. A message that is too large for a frame is a batch by itself.
 */
final class Buffer {
    static final int LONG_LENGTH = 0xFF;
    static final int LONG_PREFIX_BYTES = 1 + Integer.BYTES;

    static final VarHandle SHORT = MethodHandles.byteArrayViewVarHandle(short[].class, ByteOrder.nativeOrder());
    static final VarHandle INT = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.nativeOrder());
    static final VarHandle LONG = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());

    final byte[] bytes;

    /** The same bytes, for copies to and from arrays of other types. */
    final MemorySegment segment;

    /** How many of the bytes are in use, while it waits to be sent or is being received in pieces. */
    int length;

    /** The PE that sent the batch, while the batch waits in an inbox. */
    int sender;

    /** The next buffer in a {@link BufferQueue} or in the pool. */
    @Nullable
    Buffer next;

    Buffer(int size) {
        bytes = new byte[size];
        segment = MemorySegment.ofArray(bytes);
    }

    /** Writes a length in its long form, and returns where the message starts. */
    static int putLongLength(byte[] bytes, int at, int length) {
        bytes[at] = (byte) LONG_LENGTH;
        INT.set(bytes, at + 1, length);
        return at + LONG_PREFIX_BYTES;
    }
}
