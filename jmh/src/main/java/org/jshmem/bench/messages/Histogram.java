package org.jshmem.bench.messages;

import static org.jshmem.bench.harness.Workload.Shape.COMPETING;

import org.jshmem.LongArray;
import org.jshmem.Mailbox;
import org.jshmem.Op;
import org.jshmem.bench.harness.Pe;
import org.jshmem.bench.harness.Workload;

/** bale's histogram: each update is a message to the PE that owns its bin. {@code programs/histogram.h} is its peer. */
public final class Histogram {
    private final Pe pe;
    private final int bins;
    private final LongArray table;
    private final Mailbox mailbox;
    private long random;
    private long sumOfBins;

    private Histogram(Pe pe, int bins) {
        this.pe = pe;
        this.bins = bins;
        LongArray counts = pe.longs(bins);
        counts.fill(0); // Faults on each page now.
        table = counts;
        mailbox = pe.shmem.allocMailbox(message -> {
            long bin = message.getLong();
            counts.set(bin, counts.get(bin) + 1);
        });
        pe.atEnd(mailbox::free);
        random = 0x9E3779B97F4A7C15L * (pe.me + 1);
    }

    public static Workload inCache(Pe pe) {
        return new Histogram(pe, 1 << 12).workload();
    }

    public static Workload inMemory(Pe pe) {
        return new Histogram(pe, 1 << 24).workload();
    }

    private Workload workload() {
        return new Workload(COMPETING, (_, n) -> update(n), this::holdsEveryUpdate);
    }

    private void update(int n) {
        Mailbox updates = mailbox;
        long pes = pe.count;
        long mask = bins - 1L;
        long x = random;
        long sum = 0;
        for (int i = 0; i < n; i++) {
            x ^= x << 13;
            x ^= x >>> 7;
            x ^= x << 17;
            updates.send((int) (((x >>> 32) * pes) >>> 32), x & mask);
            sum += x & mask;
        }
        updates.finish();
        random = x;
        sumOfBins += sum;
    }

    private boolean holdsEveryUpdate(long done) {
        long[] missing = {done, sumOfBins};
        for (int bin = 0; bin < bins; bin++) {
            missing[0] -= table.get(bin);
            missing[1] -= table.get(bin) * bin;
        }
        pe.shmem.world().reduce(Op.SUM, missing);
        return missing[0] == 0 && missing[1] == 0;
    }
}
