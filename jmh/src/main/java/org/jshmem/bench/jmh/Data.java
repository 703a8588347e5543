package org.jshmem.bench.jmh;

import org.jshmem.DoubleArray;
import org.jshmem.GlobalLock;
import org.jshmem.LongArray;
import org.jshmem.Shmem;
import org.jshmem.StoreCounter;

/** The symmetric objects of all benchmarks. Initialising this class is collective, and {@link ForkPe} does it. */
final class Data {
    /** The length of the large arrays: 1 MiB. */
    static final int LENGTH = 1 << 17;

    private static final int PAGE_BYTES = 4096;

    static final Shmem SHMEM = Shmem.init();
    static final LongArray WORDS = SHMEM.allocAlignedLongs(LENGTH, PAGE_BYTES);
    static final LongArray BUFFER = SHMEM.allocAlignedLongs(LENGTH, PAGE_BYTES);
    static final DoubleArray TERMS = SHMEM.allocAlignedDoubles(LENGTH, PAGE_BYTES);
    static final DoubleArray SUMS = SHMEM.allocAlignedDoubles(LENGTH, PAGE_BYTES);
    static final LongArray SIGNAL = SHMEM.allocAlignedLongs(1, PAGE_BYTES);
    static final LongArray LAST_CALL = SHMEM.allocAlignedLongs(1, PAGE_BYTES);
    static final StoreCounter COUNTER = SHMEM.allocStoreCounter();
    static final GlobalLock LOCK = SHMEM.allocLock();

    private Data() {}
}
