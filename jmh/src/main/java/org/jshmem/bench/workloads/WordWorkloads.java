package org.jshmem.bench.workloads;

import static org.jshmem.bench.harness.Workload.Shape.ALONE;
import static org.jshmem.bench.harness.Workload.Shape.COMPETING;
import static org.jshmem.bench.harness.Workload.Shape.ROUND_TRIP;
import static org.jshmem.bench.harness.Workload.check;

import java.util.function.LongPredicate;
import java.util.stream.LongStream;
import org.jshmem.Cmp;
import org.jshmem.GlobalLock;
import org.jshmem.LongArray;
import org.jshmem.RemoteLongs;
import org.jshmem.Shmem;
import org.jshmem.bench.harness.Pe;
import org.jshmem.bench.harness.Workload;

/** The metrics on single words. The work is that of {@code peers/one_sided.h}: change both or neither. */
public final class WordWorkloads {
    private static final int SLOTS = 512;

    private WordWorkloads() {}

    public static Workload put8Quiet(Pe pe) {
        Shmem shmem = pe.shmem;
        LongArray word = pe.longs(1);
        RemoteLongs target = word.on(pe.target);
        Workload.Batch batch = (first, n) -> {
            for (int k = 0; k < n; k++) {
                target.put(0, first + k + 1);
                shmem.quiet();
            }
        };
        return new Workload(ALONE, batch, countsOnTarget(pe, word));
    }

    public static Workload put8Rate(Pe pe) {
        Shmem shmem = pe.shmem;
        LongArray slots = pe.longs(SLOTS);
        RemoteLongs target = slots.on(pe.target);
        Workload.Batch batch = (first, n) -> {
            for (int k = 0; k < n; k++) {
                long i = first + k;
                target.put(i & (SLOTS - 1), i);
            }
            shmem.quiet();
        };
        return new Workload(ALONE, batch, holdsLatestOnTarget(pe, slots));
    }

    /** As {@link #put8Rate}, with {@code on} in the loop and a PE that is no constant. */
    public static Workload put8RateOn(Pe pe) {
        Shmem shmem = pe.shmem;
        LongArray slots = pe.longs(SLOTS);
        int target = pe.target;
        Workload.Batch batch = (first, n) -> {
            for (int k = 0; k < n; k++) {
                long i = first + k;
                slots.on(target).put(i & (SLOTS - 1), i);
            }
            shmem.quiet();
        };
        return new Workload(ALONE, batch, holdsLatestOnTarget(pe, slots));
    }

    public static Workload get8(Pe pe) {
        LongArray word = pe.longs(1);
        word.set(0, pe.me + 1L);
        RemoteLongs target = word.on(pe.target);
        long value = pe.target + 1L;
        return new Workload(ALONE, (_, n) -> {
            long sum = 0;
            for (int k = 0; k < n; k++) {
                sum += target.get(0);
            }
            check(sum == value * n);
        });
    }

    /** As {@link #get8}, with {@code on} in the loop and a PE that is no constant. */
    public static Workload get8On(Pe pe) {
        LongArray word = pe.longs(1);
        word.set(0, pe.me + 1L);
        int target = pe.target;
        return new Workload(ALONE, (_, n) -> {
            long sum = 0;
            for (int k = 0; k < n; k++) {
                sum += word.on(target).get(0);
            }
            check(sum == (target + 1L) * n);
        });
    }

    public static Workload fetchAdd(Pe pe) {
        LongArray word = pe.longs(1);
        RemoteLongs target = word.on(pe.target);
        Workload.Batch batch = (first, n) -> {
            for (int k = 0; k < n; k++) {
                check(target.atomicFetchAdd(0, 1) == first + k);
            }
        };
        return new Workload(ALONE, batch, countsOnTarget(pe, word));
    }

    public static Workload fetchOr(Pe pe) {
        RemoteLongs target = pe.longs(1).on(pe.target);
        return new Workload(ALONE, (first, n) -> {
            for (int k = 0; k < n; k++) {
                long i = first + k;
                long before = i < Long.SIZE ? (1L << i) - 1 : -1;
                check(target.atomicFetchOr(0, 1L << (i & 63)) == before);
            }
        });
    }

    public static Workload compareSwap(Pe pe) {
        LongArray word = pe.longs(1);
        RemoteLongs target = word.on(pe.target);
        Workload.Batch batch = (first, n) -> {
            for (int k = 0; k < n; k++) {
                long i = first + k;
                check(target.atomicCompareSwap(0, i, i + 1) == i);
            }
        };
        return new Workload(ALONE, batch, countsOnTarget(pe, word));
    }

    public static Workload fetchAddContended(Pe pe) {
        LongArray word = pe.longs(1);
        RemoteLongs target = word.on(0);
        Workload.Batch batch = (_, n) -> {
            long last = -1;
            for (int k = 0; k < n; k++) {
                long seen = target.atomicFetchAdd(0, 1);
                check(seen > last);
                last = seen;
            }
        };
        return new Workload(COMPETING, batch, countsAllOn0(pe, word));
    }

    public static Workload pingpong(Pe pe) {
        LongArray word = pe.longs(1);
        RemoteLongs other = word.on(pe.me == 0 ? pe.target : 0);
        Workload.Batch ping = (first, n) -> {
            for (int k = 1; k <= n; k++) {
                other.put(0, first + k);
                word.waitUntil(0, Cmp.EQ, first + k);
            }
        };
        Workload.Batch pong = (first, n) -> {
            for (int k = 1; k <= n; k++) {
                word.waitUntil(0, Cmp.EQ, first + k);
                other.put(0, first + k);
            }
        };
        Workload.Batch batch = pe.me == 0 ? ping : pe.me == pe.target ? pong : (_, _) -> {};
        return new Workload(ROUND_TRIP, batch, countsOnTarget(pe, word));
    }

    public static Workload lockUnlock(Pe pe) {
        GlobalLock lock = pe.shmem.allocLock();
        pe.atEnd(lock::free);
        LongArray word = pe.longs(1);
        RemoteLongs target = word.on(0);
        Workload.Batch batch = (_, n) -> {
            for (int k = 0; k < n; k++) {
                lock.lock();
                try {
                    target.put(0, target.get(0) + 1);
                } finally {
                    lock.unlock();
                }
            }
        };
        return new Workload(COMPETING, batch, countsAllOn0(pe, word));
    }

    private static LongPredicate holdsLatestOnTarget(Pe pe, LongArray slots) {
        return done -> pe.me != pe.target
                || LongStream.range(Math.max(0, done - SLOTS), done).allMatch(i -> slots.get(i & (SLOTS - 1)) == i);
    }

    private static LongPredicate countsOnTarget(Pe pe, LongArray word) {
        return done -> pe.me != pe.target || word.get(0) == done;
    }

    private static LongPredicate countsAllOn0(Pe pe, LongArray word) {
        return done -> pe.me != 0 || word.get(0) == done * pe.count;
    }
}
