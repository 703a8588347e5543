package org.jshmem.internal.record;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The codec of a sealed interface of records. Each value carries its record's tag, so another program's copy of the
 * interface may permit more records, or fewer.
 */
final class SealedCodec extends CompositeCodec {
    private final Class<?> type;
    private RecordCodec[] permitted = {};

    SealedCodec(Class<?> type) {
        this.type = type;
    }

    /** Takes the codecs of the permitted records, which may refer to this one. */
    void complete(List<RecordCodec> records) {
        permitted = records.toArray(new RecordCodec[0]);
    }

    /** Returns the permitted record that has this tag, or null. */
    @Nullable
    RecordCodec withTag(long tag) {
        for (RecordCodec record : permitted) {
            if (record.tag == tag) {
                return record;
            }
        }
        return null;
    }

    @Override
    @Nullable
    Parts writeHead(@Nullable Object value, Encoder out, @Nullable Parts outer) {
        if (value == null) {
            out.putLong(NULL_TAG);
            return null;
        }
        RecordCodec record = codecOf(value);
        out.putLong(record.tag);
        return record.writeHead(value, out, outer);
    }

    @Override
    @Nullable
    Object readHead(Decoder in, @Nullable Parts outer) {
        long tag = in.getLong();
        if (tag == NULL_TAG) {
            return null;
        }
        RecordCodec record = withTag(tag);
        if (record == null) {
            throw Signatures.unexpected(in.call, Signatures.of(this), tag);
        }
        return record.readHead(in, outer);
    }

    @Override
    long hashHead(long hash, Object value) {
        RecordCodec record = codecOf(value);
        return record.hashHead(Hash.add(hash, record.tag), value);
    }

    @Override
    @Nullable
    Parts partsOf(String call, Object value, @Nullable Parts outer) {
        return codecOf(value).partsOf(call, value, outer);
    }

    @Override
    void describe(StringBuilder text, List<RecordCodec> spelled) {
        text.append("sealed ").append(type.getSimpleName());
    }

    private RecordCodec codecOf(Object value) {
        for (RecordCodec record : permitted) {
            if (record.type == value.getClass()) {
                return record;
            }
        }
        throw new ClassCastException(value.getClass().getName() + " is not a " + type.getName());
    }
}
