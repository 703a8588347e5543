package org.jshmem.heap.job;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.nio.charset.StandardCharsets;

/**
 * A text in shared memory, with one writer at a time and any number of readers.
 *
 * <pre>
 *    0 +--------------+
 *      | version  int |  odd while the text is being written
 *    4 | length   int |
 *    8 | UTF-8 bytes  |
 *      +--------------+
 * </pre>
 */
public final class SharedText {
    private static final long LENGTH_OFFSET = 4;
    private static final long TEXT_OFFSET = 8;
    private static final byte[] CUT = "\n[...]\n".getBytes(StandardCharsets.US_ASCII);

    /** A writer that was killed halfway never finishes, so a reader has to give up. */
    private static final int READ_ATTEMPTS = 100;

    private final MemorySegment area;

    public SharedText(MemorySegment memory, long offset, long bytes) {
        area = memory.asSlice(offset, bytes);
    }

    /** Replaces the text. One that is too long loses its middle, so that a stack trace keeps its last cause. */
    public void write(String text) {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        int length = Math.min(bytes.length, capacity());
        if (length < bytes.length) {
            System.arraycopy(bytes, bytes.length - length / 2, bytes, length - length / 2, length / 2);
            System.arraycopy(CUT, 0, bytes, length / 2, CUT.length);
        }
        int version = area.get(JAVA_INT, 0) | 1;
        area.set(JAVA_INT, 0, version);
        VarHandle.storeStoreFence(); // A reader that sees any new byte also sees that the version has moved.
        area.set(JAVA_INT, LENGTH_OFFSET, length);
        MemorySegment.copy(bytes, 0, area, JAVA_BYTE, TEXT_OFFSET, length);
        VarHandle.storeStoreFence(); // A reader that sees the even version sees every byte.
        area.set(JAVA_INT, 0, version + 1);
    }

    public String read() {
        for (int attempt = 0; ; attempt++) {
            int version = area.get(JAVA_INT, 0);
            VarHandle.loadLoadFence(); // These two fences pair with the writer's.
            byte[] bytes = new byte[Math.clamp(area.get(JAVA_INT, LENGTH_OFFSET), 0, capacity())];
            MemorySegment.copy(area, JAVA_BYTE, TEXT_OFFSET, bytes, 0, bytes.length);
            VarHandle.loadLoadFence();
            if (((version & 1) == 0 && version == area.get(JAVA_INT, 0)) || attempt == READ_ATTEMPTS) {
                return new String(bytes, StandardCharsets.UTF_8);
            }
            Thread.yield();
        }
    }

    private int capacity() {
        return (int) (area.byteSize() - TEXT_OFFSET);
    }
}
