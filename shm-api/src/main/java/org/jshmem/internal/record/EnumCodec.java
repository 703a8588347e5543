package org.jshmem.internal.record;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The codec of an enum. Constants go by name, so another program's copy may order them otherwise, or have more. */
@SuppressWarnings("EnumOrdinal") // Only to index this JVM's own table.
final class EnumCodec extends Codec {
    private final Class<?> type;
    private final long[] tagsByOrdinal;
    private final long[] sortedTags;

    /** In the order of {@link #sortedTags}. */
    private final Object[] constants;

    EnumCodec(Class<?> type) {
        this.type = type;
        Object[] declared = type.getEnumConstants();
        tagsByOrdinal = new long[declared.length];
        for (int i = 0; i < declared.length; i++) {
            tagsByOrdinal[i] = Hash.tagOf(((Enum<?>) declared[i]).name());
        }
        sortedTags = tagsByOrdinal.clone();
        Arrays.sort(sortedTags);
        constants = new Object[declared.length];
        for (int i = 0; i < declared.length; i++) {
            constants[Arrays.binarySearch(sortedTags, tagsByOrdinal[i])] = declared[i];
        }
    }

    @Override
    void write(@Nullable Object value, Encoder out) {
        out.putLong(value == null ? NULL_TAG : tagOf(value));
    }

    @Override
    @Nullable
    Object read(Decoder in) {
        long tag = in.getLong();
        if (tag == NULL_TAG) {
            return null;
        }
        int index = Arrays.binarySearch(sortedTags, tag);
        if (index < 0) {
            throw new IllegalArgumentException(in.call + ": the sender's " + type.getSimpleName() + " has a constant"
                    + " that " + type.getName() + " lacks here; give both programs the same constants");
        }
        return constants[index];
    }

    @Override
    long hashContent(long hash, Object value) {
        return Hash.add(hash, tagOf(value));
    }

    @Override
    void describe(StringBuilder text, List<RecordCodec> spelled) {
        text.append("enum ").append(type.getSimpleName());
    }

    @Override
    boolean isImmutable() {
        return true;
    }

    private long tagOf(Object constant) {
        return tagsByOrdinal[((Enum<?>) type.cast(constant)).ordinal()];
    }
}
