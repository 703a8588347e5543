package org.jshmem.internal.record;

import java.util.Arrays;

/** A growing byte array into which codecs write. */
public final class Encoder {
    private static final int LEAST_BYTES = 64;

    /** The public call, for messages. */
    final String call;

    /** Whether to tell {@code --check} of each array of numbers that is read. */
    final boolean observed;

    private final int mostBytes;
    private byte[] bytes;
    private int size;

    /** Writes into the given array, for as long as that is large enough. */
    public Encoder(String call, byte[] bytes, int mostBytes, boolean observed) {
        this.call = call;
        this.mostBytes = mostBytes;
        this.observed = observed;
        this.bytes = bytes;
    }

    /** Returns the array that holds what was written. A later write may replace the array. */
    public byte[] bytes() {
        return bytes;
    }

    public int size() {
        return size;
    }

    /** Returns exactly what was written, without a copy if the expected size was right. */
    byte[] toArray() {
        return size == bytes.length ? bytes : Arrays.copyOf(bytes, size);
    }

    /** Returns where that many more bytes go. Call {@link #bytes} afterwards, never before. */
    int reserve(long count) {
        if (count > bytes.length - size) {
            grow(size + count);
        }
        int at = size;
        size = at + (int) count;
        return at;
    }

    void putBoolean(boolean value) {
        int at = reserve(1);
        Bytes.put(bytes, at, value);
    }

    void putInt(int value) {
        int at = reserve(Integer.BYTES);
        Bytes.put(bytes, at, value);
    }

    void putLong(long value) {
        int at = reserve(Long.BYTES);
        Bytes.put(bytes, at, value);
    }

    /** Forgets what was written from that index on. */
    void truncate(int at) {
        size = at;
    }

    private void grow(long needed) {
        if (needed > mostBytes) {
            throw new IllegalArgumentException(call + ": the records take more than " + mostBytes
                    + " bytes, which is the most for one target in one call; send them in several calls");
        }
        bytes = Arrays.copyOf(bytes, (int) Math.min(mostBytes, Math.max(needed, 2L * bytes.length + LEAST_BYTES)));
    }
}
