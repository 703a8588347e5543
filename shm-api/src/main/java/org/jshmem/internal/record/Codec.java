package org.jshmem.internal.record;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Writes, reads and hashes the values of one declared type, null included. Numbers are in the machine's byte order.
 *
 * <pre>
 * box           | present | the primitive |
 * String        | length | a byte for each char |   or   | ~length | two bytes for each char |
 * enum          | tag of the constant's name |
 * array, List   | length | the elements |
 * record        | present | the primitive components | the other components |
 * sealed        | tag of the record's signature | the record |
 * </pre>
 *
 * <p>{@code present} is a byte, {@code length} an int and a tag a long. For null they are 0, -1 and 0, and nothing
 * follows.
 */
abstract class Codec {
    static final int NULL_LENGTH = -1;
    static final long NULL_TAG = 0;

    abstract void write(@Nullable Object value, Encoder out);

    abstract @Nullable Object read(Decoder in);

    /** Adds the content of a value that is not null to a {@link Hash}. */
    abstract long hashContent(long hash, Object value);

    /**
     * Appends the type's signature: the text by which copies of a type match.
     *
     * @param spelled the records whose components the text already lists
     */
    abstract void describe(StringBuilder text, List<RecordCodec> spelled);

    /** Whether no value can change or be too deep, so that the value itself can stand for its copy. */
    boolean isImmutable() {
        return false;
    }

    final long hash(long hash, @Nullable Object value) {
        return value == null ? Hash.add(hash, NULL_LENGTH) : hashContent(hash, value);
    }
}
