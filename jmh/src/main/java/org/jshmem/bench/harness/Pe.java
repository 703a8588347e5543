package org.jshmem.bench.harness;

import java.util.ArrayList;
import java.util.List;
import org.jshmem.DoubleArray;
import org.jshmem.IntArray;
import org.jshmem.LongArray;
import org.jshmem.Shmem;

/** This PE as a workload sees it: its number, and page-aligned arrays that last until the measurement ends. */
public final class Pe {
    public static final int PAGE_BYTES = 4096;

    public final Shmem shmem;
    public final int me;
    public final int count;
    public final boolean acrossHosts;

    /** The PE that PE 0 acts on. Across hosts it is the last, which is never on PE 0's. */
    public final int target;

    private final List<Runnable> frees = new ArrayList<>();

    public Pe(Shmem shmem) {
        this.shmem = shmem;
        this.me = shmem.myPe();
        this.count = shmem.nPes();
        this.acrossHosts = shmem.shared().nPes() < count;
        this.target = acrossHosts ? count - 1 : 1;
    }

    public LongArray longs(long length) {
        LongArray array = shmem.allocAlignedLongs(length, PAGE_BYTES);
        atEnd(array::free);
        return array;
    }

    public DoubleArray doubles(long length) {
        DoubleArray array = shmem.allocAlignedDoubles(length, PAGE_BYTES);
        atEnd(array::free);
        return array;
    }

    public IntArray ints(long length) {
        IntArray array = shmem.allocAlignedInts(length, PAGE_BYTES);
        atEnd(array::free);
        return array;
    }

    public void atEnd(Runnable free) {
        frees.add(free);
    }

    /** Collective. */
    public void freeAll() {
        shmem.barrierAll();
        frees.forEach(Runnable::run);
        frees.clear();
    }

    /** Hands a figure to the command. Only PE 0's count. */
    public void report(Result result) {
        if (me == 0) {
            System.out.println(result.toLine());
        }
    }
}
