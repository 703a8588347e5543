package org.jshmem.internal.record;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The codec of {@code Integer} and the other boxes. */
final class BoxCodec extends Codec {
    private final Primitive primitive;

    BoxCodec(Primitive primitive) {
        this.primitive = primitive;
    }

    @Override
    void write(@Nullable Object value, Encoder out) {
        out.putBoolean(value != null);
        if (value == null) {
            return;
        }
        int at = out.reserve(primitive.bytes);
        byte[] to = out.bytes();
        switch (primitive) {
            case BOOLEAN -> Bytes.put(to, at, (boolean) value);
            case BYTE -> Bytes.put(to, at, (byte) value);
            case CHAR -> Bytes.put(to, at, (char) value);
            case SHORT -> Bytes.put(to, at, (short) value);
            case INT -> Bytes.put(to, at, (int) value);
            case LONG -> Bytes.put(to, at, (long) value);
            case FLOAT -> Bytes.put(to, at, (float) value);
            case DOUBLE -> Bytes.put(to, at, (double) value);
        }
    }

    @Override
    @Nullable
    Object read(Decoder in) {
        if (!in.getBoolean()) {
            return null;
        }
        int at = in.take(primitive.bytes);
        return switch (primitive) {
            case BOOLEAN -> Bytes.getBoolean(in.bytes, at);
            case BYTE -> Bytes.getByte(in.bytes, at);
            case CHAR -> Bytes.getChar(in.bytes, at);
            case SHORT -> Bytes.getShort(in.bytes, at);
            case INT -> Bytes.getInt(in.bytes, at);
            case LONG -> Bytes.getLong(in.bytes, at);
            case FLOAT -> Bytes.getFloat(in.bytes, at);
            case DOUBLE -> Bytes.getDouble(in.bytes, at);
        };
    }

    @Override
    long hashContent(long hash, Object value) {
        return switch (primitive) {
            case BOOLEAN -> Hash.add(hash, (boolean) value ? 1 : 0);
            case CHAR -> Hash.add(hash, (char) value);
            case BYTE, SHORT, INT, LONG -> Hash.add(hash, ((Number) value).longValue());
            case FLOAT, DOUBLE -> Hash.add(hash, ((Number) value).doubleValue());
        };
    }

    @Override
    void describe(StringBuilder text, List<RecordCodec> spelled) {
        text.append(primitive.box.getSimpleName());
    }

    @Override
    boolean isImmutable() {
        return true;
    }
}
