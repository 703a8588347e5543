package org.jshmem.internal.record;

import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The codec of a {@code List}, or of an array of objects. */
final class SequenceCodec extends CompositeCodec implements Parts.Assembler {
    /** The one codec of all elements. */
    private final Codec[] element;

    /** The class of an array's elements; null for a list. */
    private final @Nullable Class<?> arrayOf;

    SequenceCodec(Codec element, @Nullable Class<?> arrayOf) {
        this.element = new Codec[] {element};
        this.arrayOf = arrayOf;
    }

    @Override
    @Nullable
    Parts writeHead(@Nullable Object value, Encoder out, @Nullable Parts outer) {
        Parts parts = value == null ? null : partsOf(out.call, value, outer);
        out.putInt(parts == null ? NULL_LENGTH : parts.values.length);
        return parts;
    }

    @Override
    @Nullable
    Object readHead(Decoder in, @Nullable Parts outer) {
        int length = in.getLength();
        if (length == NULL_LENGTH) {
            return null;
        }
        Object elements = arrayOf == null ? new Object[length] : Array.newInstance(arrayOf, length);
        return new Parts(outer, this, element, (Object[]) elements);
    }

    @Override
    public Object assemble(Parts parts, Decoder in) {
        return arrayOf == null ? new ArrayList<>(Arrays.asList(parts.values)) : parts.values;
    }

    @Override
    long hashHead(long hash, Object value) {
        return Hash.add(hash, arrayOf == null ? ((List<?>) value).size() : ((Object[]) value).length);
    }

    /** A list is copied, so that its length and its elements agree even if another thread adds to the list. */
    @Override
    Parts partsOf(String call, Object value, @Nullable Parts outer) {
        return new Parts(outer, this, element, arrayOf == null ? ((List<?>) value).toArray() : (Object[]) value);
    }

    @Override
    void describe(StringBuilder text, List<RecordCodec> spelled) {
        text.append(arrayOf == null ? "List<" : "");
        element[0].describe(text, spelled);
        text.append(arrayOf == null ? ">" : "[]");
    }
}
