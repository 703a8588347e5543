package org.jshmem.tests.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jshmem.tests.conformance.Calls.call;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jshmem.Cmp;
import org.jshmem.Domain;
import org.jshmem.LongArray;
import org.jshmem.Op;
import org.jshmem.Shmem;
import org.jshmem.tests.support.Effort;
import org.junit.jupiter.api.io.TempDir;

/** What a domain's calls do. {@link DomainRefusalsChapter} has what they refuse, and {@code NumPyTest} their files. */
abstract class DomainChapter {
    @TempDir
    Path folder;

    @OnEveryJob
    void randomDomainsMatchTheSequentialModel(Shmem shmem) throws IOException {
        for (int seed = 0; seed < Effort.of(12, 200); seed++) {
            SplittableRandom random = new SplittableRandom(100L * seed + shmem.nPes());
            long[] extents = DomainModel.randomExtents(random, shmem.nPes());
            DomainModel first = DomainModel.random(shmem, random, extents);
            DomainModel second = DomainModel.random(shmem, random, extents);

            holdToTheModel(shmem, first, second, Type.ALL.get(seed % Type.ALL.size()), random.nextInt(1, 20));
        }
    }

    /** The faces need a message for each field, the boxes several pieces, and the file several stripes. */
    @OnEveryJob
    void largeDomainsMatchTheSequentialModel(Shmem shmem) throws IOException {
        Domain.Shape shape = Domain.shape(17, 40_000).periodic(true);
        Domain rows = shmem.allocDomain(shape.halo(2, 0).parts(0, 1));
        Domain columns = shmem.allocDomain(shape.halo(0, 5).parts(1, 0));
        double[][] fields = {numbered(rows, 0, 0, 1), numbered(rows, 0, 0, -1)};
        double[] moved = new double[columns.length()];
        double[] loaded = new double[rows.length()];

        rows.redistribute(fields[0], columns, moved);
        rows.exchange(fields);
        columns.exchange(moved);
        columns.save(folder.resolve("columns.npy"), moved);
        rows.load(folder.resolve("columns.npy"), loaded);
        rows.save(folder.resolve("rows.npy"), fields[0]);

        assertSame(numbered(rows, 2, 0, 1), fields[0], "the first field");
        assertSame(numbered(rows, 2, 0, -1), fields[1], "the second field");
        assertSame(numbered(columns, 0, 5, 1), moved, "redistribute");
        assertSame(numbered(rows, 0, 0, 1), loaded, "save and load");
        assertEquals(-1, Files.mismatch(folder.resolve("rows.npy"), folder.resolve("columns.npy")));
    }

    /** A block of a periodic matrix, whose points and some of whose halo hold their positions times a sign. */
    private static double[] numbered(Domain domain, int rowHalo, int columnHalo, int sign) {
        double[] block = new double[domain.length()];
        long width = domain.extent(1);
        long left = domain.start(1) - columnHalo;
        int points = domain.count(1) + 2 * columnHalo;
        for (int row = -rowHalo; row < domain.count(0) + rowHalo; row++) {
            long above = Math.floorMod(domain.start(0) + row, domain.extent(0)) * width;
            for (int i = 0, first = domain.index(row, -columnHalo); i < points; i++) {
                block[first + i] = (double) (sign * (above + Math.floorMod(left + i, width)));
            }
        }
        return block;
    }

    private void holdToTheModel(Shmem shmem, DomainModel first, DomainModel second, Type type, int fields)
            throws IOException {
        String what = " of " + type + " from the " + first.domain + " to the " + second.domain;
        Object[] blocks = IntStream.range(0, fields)
                .mapToObj(field -> first.own(type, field))
                .toArray();
        Object moved = second.blank(type);
        Object loaded = second.blank(type);
        Path file = folder.resolve("grid.npy");

        call(first.domain, "redistribute", blocks[0], second.domain, moved);
        call(first.domain, "save", file, blocks[fields - 1]);
        call(second.domain, "load", file, loaded);
        first.exchange(blocks);

        assertSame(second.own(type, 0), moved, "redistribute" + what);
        assertSame(second.own(type, fields - 1), loaded, "save and load" + what);
        for (int field = 0; field < fields; field++) {
            assertSame(first.exchanged(type, field), blocks[field], "exchange" + what);
        }
        second.exchange(moved);
        assertSame(second.exchanged(type, 0), moved, "the second exchange" + what);
        assertThat(shmem.world().shapeOf(file)).isEqualTo(first.extents);
        assertFileIsInCOrder(
                shmem, file, type, fields - 1, LongStream.of(first.extents).reduce(1, (a, b) -> a * b));
        first.domain.free();
        second.domain.free();
    }

    private static void assertFileIsInCOrder(Shmem shmem, Path file, Type type, long seed, long points)
            throws IOException {
        long from = points * shmem.myPe() / shmem.nPes();
        long to = points * (shmem.myPe() + 1) / shmem.nPes();
        Symmetric all = type.alloc(shmem, Math.ceilDiv(points, shmem.nPes()));
        Symmetric mine = all.slice(0, to - from);
        shmem.world().load(file, mine.array());
        List<Number> expected = LongStream.range(from, to)
                .mapToObj(at -> DomainModel.valueAt(type, seed, at))
                .toList();
        assertTrue(expected.equals(mine.values()), "the elements of the file");
        call(all.array(), "free");
    }

    private static void assertSame(Object expected, Object block, String what) {
        assertTrue(Objects.deepEquals(expected, block), what);
    }

    /** A neighbour may be a step ahead, and must not overwrite a halo that has not been read. */
    @OnEveryJob
    void everyStepGetsItsOwnHalosThoughPesAreSlowAndThreadsShareThePe(Shmem shmem) {
        int pes = shmem.nPes();
        List<Domain> domains = List.of(
                shmem.allocDomain(Domain.shape(pes).halo(1).periodic(true)),
                shmem.allocDomain(Domain.shape(pes).halo(1).periodic(true)));
        int me = shmem.myPe();

        Pes.inThreads(Thread.ofPlatform(), domains.size(), thread -> {
            long[] block = new long[3];
            for (long step = 1; step <= Math.max(300, Effort.rounds(Effort.of(500, 30_000))); step++) {
                if (step % 100 == me && step < 300) {
                    Pes.pause(3);
                }
                long base = (2 * step + thread) * pes;
                block[1] = base + me;
                domains.get(thread).exchange(block);
                assertEquals(base + (me + pes - 1) % pes, block[0]);
                assertEquals(base + (me + 1) % pes, block[2]);
            }
        });
    }

    /** PE 0 could not finish its exchange before the last PE starts its own, if the call were a barrier. */
    @WithPeers
    void aPeWaitsOnlyForItsNeighbours(Shmem shmem) {
        Domain line = shmem.allocDomain(Domain.shape(shmem.nPes()).halo(1));
        int last = shmem.nPes() - 1;
        int[] block = {-1, shmem.myPe(), -1};
        LongArray firstIsDone = shmem.allocLongs(1);
        if (shmem.myPe() == last && last > 1) {
            firstIsDone.waitUntil(0, Cmp.EQ, 1);
        }

        line.exchange(block);

        if (shmem.myPe() == 0) {
            firstIsDone.on(last).atomicSet(0, 1);
        }
        assertThat(block).containsExactly(shmem.myPe() - 1, shmem.myPe(), shmem.myPe() == last ? -1 : shmem.myPe() + 1);
    }

    @OnEveryJob
    void theBlocksTileTheGridInCOrderAndDifferByAtMostOnePoint(Shmem shmem) {
        Domain domain = shmem.allocDomain(Domain.shape(43, 41).halo(2, 1).periodic(true, false));
        int[] part = {shmem.myPe() / domain.parts(1), shmem.myPe() % domain.parts(1)};

        assertEquals(shmem.nPes(), domain.parts(0) * domain.parts(1));
        assertEquals(43 * 41, shmem.world().reduce(Op.SUM, (long) domain.count(0) * domain.count(1)));
        for (int axis = 0; axis < 2; axis++) {
            long narrow = domain.extent(axis) / domain.parts(axis);
            assertThat((long) domain.count(axis)).isBetween(narrow, narrow + 1);
            assertThat(domain.start(axis)).isBetween(part[axis] * narrow, part[axis] * (narrow + 1));
        }
        assertEquals((domain.count(0) + 4) * (domain.count(1) + 2), domain.length());
        assertEquals(0, domain.index(-2, -1));
        assertEquals(domain.length() - 1, domain.index(domain.count(0) + 1, domain.count(1)));
        assertEquals(shmem.nPes() - 1, domain.owner(-1, 40));
        assertEquals(0, domain.owner(3 * 43, 0));
    }

    @OnEveryJob
    void theLibraryChoosesTheCutWithTheLeastExchangeThatFits(Shmem shmem) {
        int n = shmem.nPes();

        assertEquals(List.of(1, n), cutOf(shmem, Domain.shape(10, 1000).halo(1)));
        assertEquals(List.of(n, 1), cutOf(shmem, Domain.shape(10, 1000).halo(0, 1)));
        assertEquals(List.of(1, n), cutOf(shmem, Domain.shape(3, 100L * n).halo(2, 100)));
        assertEquals(List.of(n, 1), cutOf(shmem, Domain.shape(10, 1000).halo(1).parts(0, 1)));
        assertEquals(List.of(n, 1), cutOf(shmem, Domain.shape(1001, 800)));
        assertEquals(List.of(1, n), cutOf(shmem, Domain.shape(1, 800)));
        assertEquals(
                n == 8 ? List.of(2, 2, 2) : List.of(n, 1, 1),
                cutOf(shmem, Domain.shape(64, 64, 64).halo(1)));
    }

    private static List<Integer> cutOf(Shmem shmem, Domain.Shape shape) {
        Domain domain = shmem.allocDomain(shape);
        List<Integer> parts = new ArrayList<>();
        for (int axis = 0; axis == 0 || domain.stride(axis - 1) > 1; axis++) {
            parts.add(domain.parts(axis));
        }
        domain.free();
        return parts;
    }

    @OnEveryJob
    void shapesAreValues(Shmem shmem) {
        long[] extents = {4, 5};
        Domain.Shape plain = Domain.shape(extents);
        Arrays.fill(extents, 9);

        assertThat(plain.halo(1).periodic(true))
                .isEqualTo(Domain.shape(4, 5).periodic(true, true).halo(1, 1));
        assertThat(plain)
                .isNotEqualTo(plain.halo(1))
                .hasSameHashCodeAs(plain.halo(0))
                .hasToString("shape(4, 5)");
        assertEquals(5, shmem.allocDomain(plain).extent(1));
    }
}
