package org.jshmem.bench;

import java.util.ArrayList;
import java.util.List;
import org.jshmem.DoubleArray;
import org.jshmem.LongArray;
import org.jshmem.Shmem;

/** This PE as a workload sees it: its number, and page-aligned arrays that last until the measurement ends. */
final class Pe {
    static final int PAGE_BYTES = 4096;

    final Shmem shmem;
    final int me;
    final int count;

    private final List<Runnable> frees = new ArrayList<>();

    Pe(Shmem shmem) {
        this.shmem = shmem;
        this.me = shmem.myPe();
        this.count = shmem.nPes();
    }

    LongArray longs(long length) {
        LongArray array = shmem.allocAlignedLongs(length, PAGE_BYTES);
        atEnd(array::free);
        return array;
    }

    DoubleArray doubles(long length) {
        DoubleArray array = shmem.allocAlignedDoubles(length, PAGE_BYTES);
        atEnd(array::free);
        return array;
    }

    void atEnd(Runnable free) {
        frees.add(free);
    }

    /** Collective. */
    void freeAll() {
        shmem.barrierAll();
        frees.forEach(Runnable::run);
        frees.clear();
    }

    /** Hands a figure to the command. Only PE 0's count. */
    void report(Result result) {
        if (me == 0) {
            System.out.println(result.toLine());
        }
    }
}
