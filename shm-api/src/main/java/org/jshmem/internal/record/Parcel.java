package org.jshmem.internal.record;

import java.util.List;
import org.jshmem.heap.ThisPe;
import org.jshmem.internal.memory.Checks;
import org.jspecify.annotations.Nullable;

/**
 * The values that one member sends another in a collective.
 *
 * <pre>
 * | the type's tag  long | count  int | the values, as the type's codec writes them |
 * </pre>
 *
 * <p>A count of -1 says that the sender has failed, and has no values.
 */
final class Parcel {
    private static final int COUNT_OFFSET = Long.BYTES;
    private static final int HEADER_BYTES = COUNT_OFFSET + Integer.BYTES;
    private static final int FAILED = -1;

    /** A guess that saves the first few doublings. */
    private static final int TYPICAL_VALUE_BYTES = 16;

    private final RecordType type;
    private final Encoder out;

    /** Starts a parcel, to which the caller adds that many values. */
    Parcel(String call, RecordType type, int count) {
        this.type = type;
        int each = type.flatBytes == 0 ? TYPICAL_VALUE_BYTES : type.flatBytes - Long.BYTES;
        int most = (int) Checks.LONGEST_JAVA_ARRAY;
        out = new Encoder(
                call, new byte[(int) Math.min(most, HEADER_BYTES + (long) count * each)], most, ThisPe.OBSERVED);
        out.putLong(type.tag);
        out.putInt(count);
    }

    static byte[] of(String call, RecordType type, @Nullable Object[] values) {
        Parcel parcel = new Parcel(call, type, values.length);
        for (Object value : values) {
            parcel.add(value);
        }
        return parcel.toBytes();
    }

    static byte[] failed() {
        byte[] parcel = new byte[HEADER_BYTES];
        Bytes.put(parcel, COUNT_OFFSET, FAILED);
        return parcel;
    }

    void add(@Nullable Object value) {
        type.codec.write(value, out);
    }

    byte[] toBytes() {
        return out.toArray();
    }

    static long tag(byte[] parcel) {
        return Bytes.getLong(parcel, 0);
    }

    static int count(byte[] parcel) {
        return Bytes.getInt(parcel, COUNT_OFFSET);
    }

    static boolean isFailed(byte[] parcel) {
        return count(parcel) == FAILED;
    }

    /** Returns the bytes of the values, which is what listeners hear of. */
    static int valueBytes(byte[] parcel) {
        return parcel.length - HEADER_BYTES;
    }

    static void unpack(String call, RecordType type, byte[] parcel, List<@Nullable Object> into) {
        Decoder in = new Decoder(call, parcel, HEADER_BYTES, parcel.length);
        for (int left = count(parcel); left > 0; left--) {
            into.add(type.codec.read(in));
        }
    }
}
