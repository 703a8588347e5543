package org.jshmem.bench.global;

import java.util.SplittableRandom;
import org.jshmem.GlobalDoubles;
import org.jshmem.GlobalInts;
import org.jshmem.Op;
import org.jshmem.Shmem;

/**
 * PageRank of a random graph. Each PE has the links into its own pages, and pulls what each link carries from one global
 * array. Arguments: PAGES STEPS.
 */
public final class PageRankOnPes {
    public static final int LINKS_PER_PAGE = 16;
    public static final double DAMPING = 0.85;

    private PageRankOnPes() {}

    public static void main(String[] args) {
        int pages = Integer.parseInt(args[0]);
        try (Shmem shmem = Shmem.init()) {
            GlobalInts linksOut = shmem.allocGlobalInts(pages);
            GlobalDoubles carried = shmem.allocGlobalDoubles(pages);
            int first = (int) carried.start();
            double[] ranks = new double[(int) carried.end() - first];
            int[] sources = sourcesOfLinksInto(first, ranks.length, pages);
            countLinks(sources, linksOut);
            shmem.barrierAll();
            double base = 1.0 / pages;
            for (int step = Integer.parseInt(args[1]); step > 0; step--) {
                double unlinked = spread(ranks, base, first, linksOut, carried);
                base = (1 - DAMPING + DAMPING * shmem.world().reduce(Op.SUM, unlinked)) / pages;
                pull(sources, carried, ranks);
                shmem.barrierAll();
            }
            long checksum = shmem.world().reduce(Op.SUM, checksum(ranks));
            if (shmem.myPe() == 0) {
                System.out.printf("Checksum %016x%n", checksum);
            }
        }
    }

    /** Pages with low numbers link to many, and those with high numbers to few. */
    public static int[] sourcesOfLinksInto(int first, int count, int pages) {
        int[] sources = new int[count * LINKS_PER_PAGE];
        SplittableRandom random = new SplittableRandom(first);
        for (int link = 0; link < sources.length; link++) {
            double fraction = random.nextDouble();
            sources[link] = (int) (fraction * fraction * pages);
        }
        return sources;
    }

    public static long checksum(double[] values) {
        long checksum = 0;
        for (double value : values) {
            checksum += Double.doubleToRawLongBits(value);
        }
        return checksum;
    }

    private static void countLinks(int[] sources, GlobalInts linksOut) {
        for (int source : sources) {
            linksOut.atomicInc(source);
        }
    }

    /** Divides each page's rank among its links. Returns the rank of the pages that have none. */
    private static double spread(double[] ranks, double base, int first, GlobalInts linksOut, GlobalDoubles carried) {
        double unlinked = 0;
        for (int i = 0; i < ranks.length; i++) {
            int links = linksOut.get(first + i);
            if (links == 0) {
                unlinked += base + ranks[i];
            } else {
                carried.set(first + i, (base + ranks[i]) / links);
            }
        }
        return unlinked;
    }

    private static void pull(int[] sources, GlobalDoubles carried, double[] ranks) {
        for (int i = 0; i < ranks.length; i++) {
            double sum = 0;
            for (int link = i * LINKS_PER_PAGE; link < (i + 1) * LINKS_PER_PAGE; link++) {
                sum += carried.get(sources[link]);
            }
            ranks[i] = DAMPING * sum;
        }
    }
}
