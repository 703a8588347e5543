package org.jshmem.internal.record;

import java.lang.foreign.MemorySegment;
import java.lang.reflect.Array;
import java.util.List;
import org.jshmem.internal.observer.Observers;
import org.jspecify.annotations.Nullable;

/** The codec of an array of primitives, which is copied in bulk. */
final class PrimitiveArrayCodec extends Codec {
    private final Primitive element;

    PrimitiveArrayCodec(Primitive element) {
        this.element = element;
    }

    @Override
    void write(@Nullable Object value, Encoder out) {
        if (value == null) {
            out.putInt(NULL_LENGTH);
            return;
        }
        int length = Array.getLength(value);
        out.putInt(length);
        int at = out.reserve((long) length * element.bytes);
        if (value instanceof boolean[] flags) { // Segments take no boolean[].
            for (int i = 0; i < length; i++) {
                Bytes.put(out.bytes(), at + i, flags[i]);
            }
            return;
        }
        MemorySegment.copy(value, 0, MemorySegment.ofArray(out.bytes()), element.layout, at, length);
        if (out.observed && element != Primitive.CHAR) { // No get can fill a char[].
            Observers.used(out.call, false, value, 0, length);
        }
    }

    @Override
    @Nullable
    Object read(Decoder in) {
        int length = in.getLength();
        if (length == NULL_LENGTH) {
            return null;
        }
        int at = in.take((long) length * element.bytes);
        Object array = Array.newInstance(element.layout.carrier(), length);
        if (array instanceof boolean[] flags) {
            for (int i = 0; i < length; i++) {
                flags[i] = Bytes.getBoolean(in.bytes, at + i);
            }
        } else {
            MemorySegment.copy(MemorySegment.ofArray(in.bytes), element.layout, at, array, 0, length);
        }
        return array;
    }

    @Override
    long hashContent(long hash, Object value) {
        int length = Array.getLength(value);
        long sum = Hash.add(hash, length);
        for (int i = 0; i < length; i++) {
            sum = switch (element) {
                case BOOLEAN -> Hash.add(sum, ((boolean[]) value)[i] ? 1 : 0);
                case BYTE -> Hash.add(sum, ((byte[]) value)[i]);
                case CHAR -> Hash.add(sum, ((char[]) value)[i]);
                case SHORT -> Hash.add(sum, ((short[]) value)[i]);
                case INT -> Hash.add(sum, ((int[]) value)[i]);
                case LONG -> Hash.add(sum, ((long[]) value)[i]);
                case FLOAT -> Hash.add(sum, (double) ((float[]) value)[i]);
                case DOUBLE -> Hash.add(sum, ((double[]) value)[i]);
            };
        }
        return sum;
    }

    @Override
    void describe(StringBuilder text, List<RecordCodec> spelled) {
        text.append(element.layout.carrier().getName()).append("[]");
    }
}
