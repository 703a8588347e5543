package org.jshmem.bench.workloads;

import static org.jshmem.bench.harness.Workload.Shape.COMPETING;
import static org.jshmem.bench.harness.Workload.check;

import org.jshmem.LongArray;
import org.jshmem.Op;
import org.jshmem.bench.harness.Pe;
import org.jshmem.bench.harness.Workload;

/** Atomic xor at random words of 128 MiB per PE, one call for each or in batches. */
public final class RandomUpdates {
    private static final long TABLE_WORDS = 1 << 24;
    private static final int BATCH = 256;

    private final Pe pe;
    private final LongArray table;
    private final int[] targets = new int[BATCH];
    private final long[] indices = new long[BATCH];
    private final long[] values = new long[BATCH];
    private long random;

    private RandomUpdates(Pe pe) {
        this.pe = pe;
        this.table = pe.longs(TABLE_WORDS);
        // Each process faults on each page once, and the warm-up is too short to reach them all.
        for (int target = 0; target < pe.count; target++) {
            for (long i = 0; i < TABLE_WORDS; i += Pe.PAGE_BYTES / Long.BYTES) {
                if (pe.acrossHosts) {
                    table.on(target).atomicAdd(i, 0); // A round trip for each page would take seconds.
                } else {
                    check(table.on(target).atomicFetchAdd(i, 0) == 0);
                }
            }
        }
        seed();
    }

    public static Workload scalar(Pe pe) {
        RandomUpdates updates = new RandomUpdates(pe);
        return new Workload(COMPETING, (_, n) -> updates.oneByOne(n), updates::undo);
    }

    public static Workload batched(Pe pe) {
        RandomUpdates updates = new RandomUpdates(pe);
        return new Workload(COMPETING, (_, n) -> updates.inBatches(n), updates::undo);
    }

    private void oneByOne(int n) {
        LongArray words = table;
        int pes = pe.count;
        long x = random;
        for (int k = 0; k < n; k++) {
            x = next(x);
            words.on(owner(x, pes)).atomicXor(x & (TABLE_WORDS - 1), x);
        }
        pe.shmem.quiet();
        random = x;
    }

    private void inBatches(int n) {
        int pes = pe.count;
        long x = random;
        for (int left = n; left > 0; left -= BATCH) {
            int count = Math.min(left, BATCH);
            for (int k = 0; k < count; k++) {
                x = next(x);
                targets[k] = owner(x, pes);
                indices[k] = x & (TABLE_WORDS - 1);
                values[k] = x;
            }
            table.atomicUpdate(Op.XOR, targets, indices, values, count);
        }
        pe.shmem.quiet();
        random = x;
    }

    /** The same updates a second time cancel the first. */
    private boolean undo(long done) {
        boolean changed = done < 1000 || !tableIsZero();
        pe.shmem.barrierAll();
        seed();
        for (long left = done; left > 0; left -= TABLE_WORDS) {
            oneByOne((int) Math.min(left, TABLE_WORDS));
        }
        pe.shmem.barrierAll();
        return changed && tableIsZero();
    }

    private boolean tableIsZero() {
        long any = 0;
        for (long i = 0; i < TABLE_WORDS; i++) {
            any |= table.get(i);
        }
        return any == 0;
    }

    private void seed() {
        random = 0x9E3779B97F4A7C15L * (pe.me + 1);
    }

    private static long next(long x) {
        x ^= x << 13;
        x ^= x >>> 7;
        return x ^ (x << 17);
    }

    private static int owner(long x, int pes) {
        return (int) (((x >>> 32) * pes) >>> 32);
    }
}
