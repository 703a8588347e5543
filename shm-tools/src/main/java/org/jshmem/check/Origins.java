package org.jshmem.check;

import java.util.HashMap;
import java.util.Map;
import org.jshmem.internal.element.Element;
import org.jspecify.annotations.Nullable;

/**
 * Numbers this PE's origins, and looks up those of its peers. Each is written to the pool once, as a word of fields and
 * two strings, before any stamp has its number. Not thread-safe.
 */
@SuppressWarnings("EnumOrdinal") // Every PE has the same classes.
final class Origins {
    private static final int FIELD_BITS = 12;

    private final CheckFile file;
    private final Pool pool;
    private final int me;
    private final int bitsOfPe;
    private final int limit;
    private final Map<Origin.Description, Origin> own = new HashMap<>();
    private final @Nullable Origin[] @Nullable [] known;

    Origins(CheckFile file, Pool pool, int me) {
        this.file = file;
        this.pool = pool;
        this.me = me;
        bitsOfPe = Stamp.originBitsOfPe(file.layout.pes());
        limit = Math.min(1 << bitsOfPe, CheckLayout.MAX_ORIGINS);
        known = new Origin[file.layout.pes()][];
    }

    Origin intern(Origin.Description description) {
        Origin origin = own.get(description);
        if (origin != null) {
            return origin;
        }
        int index = own.size();
        if (index == limit) {
            file.stop("PE " + me + " has made more than " + limit + " different kinds of access. Check fewer PEs");
            return origin(me, 0, description);
        }
        // UTF-8 takes up to three bytes for a char.
        long block = pool.carve(Long.BYTES + 3L * (description.call() + description.site()).length() + 2);
        if (block != Pool.NO_ROOM) {
            write(file.base + block, description);
            Raw.setRelease(entry(me, index), block);
        }
        origin = origin(me, index, description);
        own.put(description, origin);
        return origin;
    }

    /** Null only once the check has stopped. */
    @Nullable
    Origin of(long stamp) {
        int pe = Stamp.origin(stamp) >>> bitsOfPe;
        int index = Stamp.origin(stamp) & ((1 << bitsOfPe) - 1);
        @Nullable Origin[] ofPe = known[pe];
        if (ofPe == null) {
            ofPe = new Origin[limit];
            known[pe] = ofPe;
        }
        Origin origin = ofPe[index];
        if (origin == null) {
            long block = Raw.getVolatile(entry(pe, index));
            origin = block == Pool.NO_ROOM ? null : origin(pe, index, read(file.base + block));
            ofPe[index] = origin;
        }
        return origin;
    }

    private Origin origin(int pe, int index, Origin.Description description) {
        long number = (long) pe << bitsOfPe | index;
        return new Origin(pe, number << Stamp.ORIGIN_SHIFT | description.mode().kind(), description);
    }

    private long entry(int pe, int index) {
        return file.ofPe(pe, CheckLayout.ORIGINS) + index * (long) Long.BYTES;
    }

    private static void write(long address, Origin.Description it) {
        int[] fields = {it.mode().ordinal(), it.element().ordinal(), it.context(), it.lane(), it.peer() + 1};
        long word = 0;
        for (int i = 0; i < fields.length; i++) {
            word |= (long) fields[i] << (i * FIELD_BITS);
        }
        Raw.set(address, word);
        Raw.ALL.setString(address + Long.BYTES, it.call() + "\n" + it.site());
    }

    private static Origin.Description read(long address) {
        long word = Raw.get(address);
        String[] texts = Raw.ALL.getString(address + Long.BYTES).split("\n", 2);
        Mode mode = Mode.values()[field(word, 0)];
        Element element = Element.values()[field(word, 1)];
        return new Origin.Description(
                texts[0], texts[1], mode, element, field(word, 2), field(word, 3), field(word, 4) - 1);
    }

    private static int field(long word, int number) {
        return (int) (word >>> (number * FIELD_BITS)) & ((1 << FIELD_BITS) - 1);
    }
}
