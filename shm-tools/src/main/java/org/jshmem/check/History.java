package org.jshmem.check;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.jshmem.check.CheckLayout.MAX_SNAPSHOTS;
import static org.jshmem.check.CheckLayout.SNAPSHOT_WORDS;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;

/**
 * The recent snapshots of each PE's clock. With them a stamp, which has only a PE and a tick, is enough to pass a whole
 * clock on, so a word that synchronises needs no clock of its own.
 *
 * <p>Each PE writes two rings: the snapshots' words, and an index of their first ticks and places. A reader that comes
 * too late for a snapshot gets a newer one. That can hide a race but not invent one, and is reported.
 */
final class History {
    /*
     * A writer announces the words that it will overwrite, fences, writes, and then releases the new count. A reader
     * acquires the count, copies, fences, and then reads both numbers again. If they show that nothing it read has
     * been reached, the copy is whole.
     */
    private static final int LENGTH_BITS = 18;

    private final CheckFile file;
    private final int me;

    History(CheckFile file, int me) {
        this.file = file;
        this.me = me;
    }

    /** Records this PE's clock from a tick on. One thread calls at a time. */
    void publish(long tick, long[] snapshot) {
        long block = file.ofPe(me, 0);
        long count = Raw.get(block + CheckLayout.SNAPSHOT_COUNT);
        long start = Raw.get(block + CheckLayout.SNAPSHOT_WORDS_USED);
        if (start % SNAPSHOT_WORDS + snapshot.length > SNAPSHOT_WORDS) {
            start += SNAPSHOT_WORDS - start % SNAPSHOT_WORDS;
        }
        Raw.setRelease(block + CheckLayout.SNAPSHOT_WORDS_USED, start + snapshot.length);
        VarHandle.storeStoreFence();
        MemorySegment.copy(snapshot, 0, Raw.ALL, JAVA_LONG, word(block, start), snapshot.length);
        Raw.set(entry(block, count), tick);
        Raw.set(entry(block, count) + Long.BYTES, start << LENGTH_BITS | snapshot.length);
        Raw.setRelease(block + CheckLayout.SNAPSHOT_COUNT, count + 1);
    }

    /** A PE's clock at a tick at which it released. */
    long[] read(int pe, long tick) {
        long block = file.ofPe(pe, 0);
        long number = find(block, tick);
        while (true) {
            long place = Raw.get(entry(block, number) + Long.BYTES);
            long start = place >>> LENGTH_BITS;
            long[] snapshot = new long[(int) place & ((1 << LENGTH_BITS) - 1)];
            MemorySegment.copy(Raw.ALL, JAVA_LONG, word(block, start), snapshot, 0, snapshot.length);
            VarHandle.acquireFence();
            long count = Raw.getVolatile(block + CheckLayout.SNAPSHOT_COUNT);
            long used = Raw.getVolatile(block + CheckLayout.SNAPSHOT_WORDS_USED);
            if (count - number < MAX_SNAPSHOTS && used - start <= SNAPSHOT_WORDS) {
                return snapshot;
            }
            file.noteDropped("a PE has read a flag or a signal thousands of synchronisations after it was written."
                    + " Check a shorter run, or add a barrier now and then");
            number += Math.min(count - 1 - number, 1 + (count - number) / 8);
        }
    }

    /** The number of the last snapshot that starts by that tick; or of one that has been, or will next be, lost. */
    private static long find(long block, long tick) {
        long high = Raw.getVolatile(block + CheckLayout.SNAPSHOT_COUNT) - 1;
        if (Raw.get(entry(block, high)) <= tick) {
            return high;
        }
        long low = Math.max(0, high - MAX_SNAPSHOTS);
        while (high - low > 1) {
            long middle = (low + high) >>> 1;
            if (Raw.get(entry(block, middle)) <= tick) {
                low = middle;
            } else {
                high = middle;
            }
        }
        return low;
    }

    private static long entry(long block, long number) {
        return block + CheckLayout.SNAPSHOT_INDEX + (number % MAX_SNAPSHOTS) * 2 * Long.BYTES;
    }

    private static long word(long block, long position) {
        return block + CheckLayout.SNAPSHOTS + (position % SNAPSHOT_WORDS) * Long.BYTES;
    }
}
