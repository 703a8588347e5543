package org.jshmem.check;

import java.util.Arrays;

/**
 * The stamps of the cell that this PE has locked. Not thread-safe.
 *
 * <p>A cell is two words, and the first is its lock too. It holds up to two stamps, with a plain read in the second word
 * and a plain write in the first, where {@link PlainAccess} looks for them. More go into a block of the pool: the first
 * word is then the block's offset, and the second has the count and the block's size class.
 */
final class Cell {
    static final long SECOND = 8;

    private static final int COUNT_SHIFT = 8;
    private static final int CLASS_SHIFT = 2;

    private final CheckFile file;
    private final Pool pool;

    /** The first {@code count} are the cell's, mostly from the oldest to the newest. */
    long[] stamps = new long[8];

    int count;

    private long address;
    private long block;
    private int sizeClass;

    Cell(CheckFile file, Pool pool) {
        this.file = file;
        this.pool = pool;
    }

    /** Leaves room for one more stamp. */
    void lock(long address) {
        this.address = address;
        long first = file.lock(address);
        long second = Raw.get(address + SECOND);
        count = 0;
        block = (first & Stamp.KIND) == 0 ? first : Pool.NO_ROOM;
        if (block == Pool.NO_ROOM) {
            add(first);
            add(second);
            return;
        }
        count = (int) (second >>> COUNT_SHIFT);
        sizeClass = (int) (second & ((1 << COUNT_SHIFT) - 1)) >>> CLASS_SHIFT;
        if (count >= stamps.length) {
            stamps = Arrays.copyOf(stamps, 2 * count);
        }
        for (int i = 0; i < count; i++) {
            stamps[i] = Raw.get(file.base + block + (long) i * Long.BYTES);
        }
    }

    /** Stores the stamps. The home is the PE whose memory the cell stands for. */
    void unlock(int home) {
        if (block != Pool.NO_ROOM && (count <= 2 || count > 4 << sizeClass)) {
            pool.give(home, sizeClass, block);
            block = Pool.NO_ROOM;
        }
        if (count > 2 && block == Pool.NO_ROOM) {
            sizeClass = Integer.SIZE - Integer.numberOfLeadingZeros((count - 1) >> 2);
            block = pool.take(home, sizeClass);
        }
        if (block != Pool.NO_ROOM) {
            for (int i = 0; i < count; i++) {
                Raw.set(file.base + block + (long) i * Long.BYTES, stamps[i]);
            }
            store(block, (long) count << COUNT_SHIFT | sizeClass << CLASS_SHIFT);
            return;
        }
        long older = count > 1 ? stamps[0] : 0;
        long newer = count > 0 ? stamps[count - 1] : 0;
        if ((newer & Stamp.KIND) == Stamp.READ) {
            store(older, newer);
        } else {
            store(newer, older);
        }
    }

    private void add(long word) {
        if ((word & Stamp.KIND) != 0) {
            stamps[count++] = word;
        }
    }

    private void store(long first, long second) {
        Raw.set(address + SECOND, second);
        Raw.setRelease(address, first); // This store unlocks the cell, and pairs with the next holder's exchange.
    }
}
