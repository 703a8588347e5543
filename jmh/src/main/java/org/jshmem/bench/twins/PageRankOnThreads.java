package org.jshmem.bench.twins;

import static org.jshmem.bench.global.PageRankOnPes.DAMPING;
import static org.jshmem.bench.global.PageRankOnPes.LINKS_PER_PAGE;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.jshmem.bench.global.PageRankOnPes;

/** {@link PageRankOnPes}, line for line, on shared Java arrays. Arguments: THREADS PAGES STEPS. */
public final class PageRankOnThreads {
    private static final VarHandle INTS = MethodHandles.arrayElementVarHandle(int[].class);

    private PageRankOnThreads() {}

    public static void main(String[] args) throws InterruptedException {
        Workers workers = new Workers(Integer.parseInt(args[0]));
        int pages = Integer.parseInt(args[1]);
        int[] linksOut = new int[pages];
        double[] carried = new double[pages];
        workers.printChecksum(me -> {
            int first = workers.start(me, pages);
            double[] ranks = new double[workers.start(me + 1, pages) - first];
            int[] sources = PageRankOnPes.sourcesOfLinksInto(first, ranks.length, pages);
            countLinks(sources, linksOut);
            workers.barrier();
            double base = 1.0 / pages;
            for (int step = Integer.parseInt(args[2]); step > 0; step--) {
                double unlinked = spread(ranks, base, first, linksOut, carried);
                base = (1 - DAMPING + DAMPING * workers.sum(me, unlinked)) / pages;
                pull(sources, carried, ranks);
                workers.barrier();
            }
            return PageRankOnPes.checksum(ranks);
        });
    }

    private static void countLinks(int[] sources, int[] linksOut) {
        for (int source : sources) {
            int _ = (int) INTS.getAndAdd(linksOut, source, 1);
        }
    }

    private static double spread(double[] ranks, double base, int first, int[] linksOut, double[] carried) {
        double unlinked = 0;
        for (int i = 0; i < ranks.length; i++) {
            int links = linksOut[first + i];
            if (links == 0) {
                unlinked += base + ranks[i];
            } else {
                carried[first + i] = (base + ranks[i]) / links;
            }
        }
        return unlinked;
    }

    private static void pull(int[] sources, double[] carried, double[] ranks) {
        for (int i = 0; i < ranks.length; i++) {
            double sum = 0;
            for (int link = i * LINKS_PER_PAGE; link < (i + 1) * LINKS_PER_PAGE; link++) {
                sum += carried[sources[link]];
            }
            ranks[i] = DAMPING * sum;
        }
    }
}
