package org.jshmem.internal.record;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A type that a call can send: a record, a sealed interface of records, {@code String} or a box. In a mailbox's message
 * a value is its class's tag, and then what its {@link Codec} writes.
 */
public final class RecordType {
    /** After the tag, and the byte which says that a record is present. */
    private static final int PRIMITIVES_OFFSET = Long.BYTES + 1;

    private static final ClassValue<RecordType> TYPES = new ClassValue<>() {
        @Override
        protected RecordType computeValue(Class<?> type) {
            return new RecordType(type);
        }
    };

    public final Class<?> javaClass;

    /** The bytes of a value in a message, if this is a record of primitives alone; otherwise 0. */
    public final int flatBytes;

    final Codec codec;
    final String signature;
    final long tag;

    /** Null unless this is a record of primitives alone. */
    private final @Nullable Components flat;

    private RecordType(Class<?> javaClass) {
        this.javaClass = javaClass;
        codec = CodecBuilder.build(javaClass);
        signature = Signatures.of(codec);
        tag = Signatures.register(signature);
        if (codec instanceof RecordCodec record && record.isFlat()) {
            flat = record.components();
            flatBytes = PRIMITIVES_OFFSET + record.primitiveBytes;
        } else {
            flat = null;
            flatBytes = 0;
        }
    }

    /**
     * Returns the type of a class.
     *
     * @throws IllegalArgumentException if the class, or one that it can hold, cannot travel
     */
    public static RecordType of(String call, @Nullable Class<?> type) {
        if (type == null) {
            throw new NullPointerException(call + ": the record or its type is null");
        }
        try {
            return TYPES.get(type);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(call + ": " + e.getMessage(), e.getCause());
        }
    }

    /** Returns which of that many members owns a key. */
    public static int owner(Record key, int members) {
        return Hash.member(of("owner", key.getClass()).codec.hashContent(Hash.START, key), members);
    }

    /** Writes a value of this very class for a message. */
    public void write(Object value, Encoder out) {
        out.putLong(tag);
        codec.write(value, out);
    }

    /**
     * Reads what {@link #write} wrote, for this type or for a record that this type permits.
     *
     * @throws IllegalArgumentException if anything else comes next
     */
    public Object read(Decoder in) {
        long found = in.remaining() < Long.BYTES ? Codec.NULL_TAG : in.getLong();
        Codec matching = codec instanceof SealedCodec sealed ? sealed.withTag(found) : found == tag ? codec : null;
        Object value = matching == null ? null : matching.read(in);
        if (value == null) {
            throw Signatures.unexpected(in.call, signature, found);
        }
        return value;
    }

    /** As {@link #write}, into {@link #flatBytes} bytes that the caller has reserved. */
    public void putFlat(Object record, byte[] to, int at) {
        Bytes.put(to, at, tag);
        Bytes.put(to, at + Long.BYTES, true);
        Objects.requireNonNull(flat).putPrimitives(record, to, at + PRIMITIVES_OFFSET);
    }

    /** Whether {@link #getFlat} can read what lies between two indices. */
    public boolean isFlatAt(byte[] from, int at, int limit) {
        return flatBytes != 0 && flatBytes <= limit - at && Bytes.getLong(from, at) == tag;
    }

    /** As {@link #read}, of {@link #flatBytes} bytes. */
    public Object getFlat(byte[] from, int at) {
        return Objects.requireNonNull(flat).construct(from, at + PRIMITIVES_OFFSET, RecordCodec.NO_REFERENCES);
    }
}
