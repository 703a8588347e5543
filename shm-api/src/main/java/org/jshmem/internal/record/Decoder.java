package org.jshmem.internal.record;

/** A range of a byte array from which codecs read. */
public final class Decoder {
    /** The public call, for messages. */
    final String call;

    final byte[] bytes;
    private final int limit;
    private int position;

    public Decoder(String call, byte[] bytes, int position, int limit) {
        this.call = call;
        this.bytes = bytes;
        this.position = position;
        this.limit = limit;
    }

    /** Returns the index of the first byte that has not been read. */
    public int position() {
        return position;
    }

    int remaining() {
        return limit - position;
    }

    /** Returns the index of the next bytes, and counts them as read. */
    int take(long count) {
        require(count);
        int at = position;
        position = at + (int) count;
        return at;
    }

    boolean getBoolean() {
        return Bytes.getBoolean(bytes, take(1));
    }

    int getInt() {
        return Bytes.getInt(bytes, take(Integer.BYTES));
    }

    long getLong() {
        return Bytes.getLong(bytes, take(Long.BYTES));
    }

    /** Reads the length of an array or a list, or {@link Codec#NULL_LENGTH}. */
    int getLength() {
        int length = getInt();
        if (length != Codec.NULL_LENGTH) {
            require(length); // Every element takes a byte at least, so a wrong length cannot exhaust the heap.
        }
        return length;
    }

    private void require(long count) {
        if (count < 0 || count > remaining()) {
            throw new IllegalArgumentException(
                    call + ": the record is cut short or damaged; a message that is passed on must be copied whole");
        }
    }
}
