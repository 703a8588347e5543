package org.jshmem.heap.job;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;

/**
 * A text in shared memory, with one writer at a time and any number of readers. It is a seqlock: a
 * reader copies the text, and starts again if the version has changed meanwhile.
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

    /** Long enough for a writer that has lost its CPU. One that was killed halfway never finishes. */
    private static final long PATIENCE_NANOS = 1_000_000_000;

    private final MemorySegment area;

    public SharedText(MemorySegment memory, long offset, long bytes) {
        area = memory.asSlice(offset, bytes);
    }

    /** Replaces the text. One that is too long loses its middle, so that a stack trace keeps its last cause. */
    public void write(String text) {
        byte[] bytes = shorten(text.getBytes(StandardCharsets.UTF_8));
        int version = area.get(JAVA_INT, 0) | 1;
        area.set(JAVA_INT, 0, version);
        VarHandle.storeStoreFence(); // A reader that sees any new byte also sees that the version has moved.
        area.set(JAVA_INT, LENGTH_OFFSET, bytes.length);
        area.asByteBuffer().put((int) TEXT_OFFSET, bytes); // The first MemorySegment.copy takes milliseconds.
        VarHandle.storeStoreFence(); // A reader that sees the even version sees every byte.
        area.set(JAVA_INT, 0, version + 1);
    }

    /** Returns a text that was written whole. If its writer has stopped halfway there is none, and this is "". */
    public String read() {
        long start = System.nanoTime();
        do {
            int version = area.get(JAVA_INT, 0);
            VarHandle.loadLoadFence(); // These two fences pair with the writer's.
            byte[] bytes = new byte[Math.clamp(area.get(JAVA_INT, LENGTH_OFFSET), 0, capacity())];
            MemorySegment.copy(area, JAVA_BYTE, TEXT_OFFSET, bytes, 0, bytes.length);
            VarHandle.loadLoadFence();
            if ((version & 1) == 0 && version == area.get(JAVA_INT, 0)) {
                return new String(bytes, StandardCharsets.UTF_8);
            }
            Thread.yield();
        } while (System.nanoTime() - start < PATIENCE_NANOS);
        return "";
    }

    private byte[] shorten(byte[] text) {
        if (text.length <= capacity()) {
            return text;
        }
        int half = (capacity() - CUT.length) / 2;
        int headEnd = half;
        while (isContinuation(text[headEnd])) {
            headEnd--;
        }
        int tailStart = text.length - half;
        while (tailStart < text.length && isContinuation(text[tailStart])) {
            tailStart++;
        }
        return ByteBuffer.allocate(headEnd + CUT.length + text.length - tailStart)
                .put(text, 0, headEnd)
                .put(CUT)
                .put(text, tailStart, text.length - tailStart)
                .array();
    }

    /** Whether a byte is in the middle of a character, where a cut would spoil it. */
    private static boolean isContinuation(byte utf8) {
        return (utf8 & 0xc0) == 0x80;
    }

    private int capacity() {
        return (int) (area.byteSize() - TEXT_OFFSET);
    }
}
