package org.jshmem.tests.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.jshmem.tests.conformance.Refusals.illegal;
import static org.jshmem.tests.conformance.Refusals.outOfBounds;
import static org.jshmem.tests.conformance.Refusals.refused;
import static org.jshmem.tests.conformance.Refusals.stale;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import org.jshmem.CollectiveMismatchException;
import org.jshmem.DeadlockException;
import org.jshmem.Domain;
import org.jshmem.Shmem;
import org.jshmem.junit.ShmemTest;
import org.junit.jupiter.api.io.TempDir;

/** What a domain's calls refuse, and what is left of the domain afterwards. */
abstract class DomainRefusalsChapter {
    @TempDir
    Path folder;

    @OnEveryJob
    void aBadShapeIsNamedWithItsRule(Shmem shmem) {
        Domain.Shape square = Domain.shape(40, 40);
        int pes = shmem.nPes();

        illegal(Domain::shape, "1 to 6 axes");
        illegal(() -> Domain.shape(1, 1, 1, 1, 1, 1, 1), "1 to 6 axes");
        illegal(() -> Domain.shape(3, 0), "shape\\(3, 0\\)", "at least 1");
        illegal(() -> Domain.shape(1L << 32, 1L << 32), "at most");
        illegal(() -> square.halo(-1), "0 or more");
        illegal(() -> square.halo(1, 1, 1), "one for each of the 2");
        illegal(square::periodic, "one for each of the 2");
        illegal(() -> square.parts(0), "each of the 2 axes");
        illegal(() -> square.parts(1, -1), "1 or more");
        illegal(() -> shmem.allocDomain(square.parts(pes + 1, 0)), "product of the parts");
        illegal(() -> shmem.allocDomain(Domain.shape(3L * pes - 1).halo(3)), "2 points for a halo of 3");
        illegal(() -> shmem.allocDomain(Domain.shape(1L << 20, 1L << 20)), "too large for a Java array");
        illegal(() -> shmem.allocDomain(square.halo(Integer.MAX_VALUE)), "narrower than its halo");
        refused(
                NullPointerException.class,
                () -> shmem.allocDomain(shmem.myPe() == 0 ? null : square),
                "shape is null");

        shmem.allocDomain(square).free();
    }

    @WithPeers
    void aBlockMayBeEmptyOnlyWithoutHalos(Shmem shmem) {
        Domain.Shape oneRow = Domain.shape(1, 50).parts(0, 1);

        illegal(() -> shmem.allocDomain(oneRow.halo(0, 1)), "empty");
        Domain domain = shmem.allocDomain(oneRow);

        assertThat(domain.length()).isEqualTo(shmem.myPe() == 0 ? 50 : 0);
        domain.exchange(new byte[domain.length()]);
    }

    @OnEveryJob
    void aPointOrAnAxisOutsideIsRefused(Shmem shmem) {
        Domain domain = shmem.allocDomain(Domain.shape(40, 40).halo(2, 0).periodic(true, false));

        outOfBounds(() -> domain.index(-3, 0), "coordinate -3", "axis 0");
        outOfBounds(() -> domain.index(domain.count(0) + 2, 0), "axis 0");
        outOfBounds(() -> domain.index(new int[] {0, domain.count(1)}), "axis 1");
        outOfBounds(() -> domain.owner(0, 40), "coordinate 40", "does not wrap");
        outOfBounds(() -> domain.count(2), "no axis 2");
        outOfBounds(() -> domain.start(-1), "no axis -1");
        illegal(() -> domain.index(0), "1 coordinates", "has 2");
        illegal(() -> domain.index(0, 0, 0), "3 coordinates");
        illegal(() -> domain.owner(0), "1 coordinates");
    }

    @OnEveryJob
    void aRefusedCallChangesNothingAndLeavesTheDomainUsable(Shmem shmem) throws IOException {
        Domain ring = ring(shmem);
        Domain other = shmem.allocDomain(Domain.shape(shmem.nPes(), 1));
        boolean last = shmem.myPe() == shmem.nPes() - 1;
        int[] block = {-1, shmem.myPe(), -1};
        int[] shortOnOne = new int[last ? 2 : 3];
        Path file = folder.resolve("other.npy");
        other.save(file, new int[] {7});

        outOfBounds(() -> ring.exchange(block, new int[2]), "exchange", "2 elements", "has 3");
        refused(NullPointerException.class, () -> ring.exchange((int[]) null), "exchange", "null");
        refused(NullPointerException.class, () -> ring.exchange((int[][]) null), "exchange", "null");
        outOfBounds(() -> ring.redistribute(new int[3], ring, last ? shortOnOne : block), "redistribute", "2 elements");
        outOfBounds(() -> ring.save(file, shortOnOne), "save", "2 elements");
        outOfBounds(() -> ring.load(file, shortOnOne), "load", "2 elements");
        illegal(() -> ring.redistribute(block, ring, last ? block : new int[3]), "one array");
        illegal(() -> other.redistribute(new int[1], ring, block), "equal extents");
        refused(NullPointerException.class, () -> ring.redistribute(block, last ? null : ring, new int[3]), "null");
        assertThatIOException()
                .isThrownBy(() -> ring.load(file, block))
                .withMessageContainingAll("its shape is (" + shmem.nPes() + ", 1)", "(" + shmem.nPes() + ",)");

        assertThat(block).containsExactly(-1, shmem.myPe(), -1);
        ring.exchange(block);
        assertThat(block).containsExactly(Pes.previous(shmem), shmem.myPe(), Pes.next(shmem));
    }

    @OnEveryJob
    void aFreedDomainIsRefused(Shmem shmem) {
        Domain ring = ring(shmem);
        Domain live = ring(shmem);
        ring.free();

        stale(() -> ring.exchange(new int[3]), "exchange", "freed");
        stale(() -> ring.index(0), "index", "freed");
        stale(() -> ring.save(folder.resolve("a"), new int[3]), "save", "freed");
        stale(() -> live.redistribute(new int[3], ring, new int[3]), "redistribute", "freed");
        stale(ring::free, "free", "freed");
    }

    @WithPeers
    void anotherShapeIsAMismatchThatShowsBoth(Shmem shmem) {
        Domain.Shape shape = Domain.shape(40, 40).halo(1);

        refused(
                CollectiveMismatchException.class,
                () -> shmem.allocDomain(shmem.myPe() == 1 ? shape.periodic(false, true) : shape),
                "PE 0: allocDomain\\(shape\\(40, 40\\).halo\\(1, 1\\)\\)",
                "PE 1: .*periodic\\(false, true\\)");
    }

    @WithPeers
    void anotherDomainToSaveIsAMismatch(Shmem shmem) {
        Domain rows = shmem.allocDomain(Domain.shape(8, 8).parts(0, 1));
        Domain columns = shmem.allocDomain(Domain.shape(8, 8).parts(1, 0));

        refused(
                CollectiveMismatchException.class,
                () -> (shmem.myPe() == 1 ? columns : rows).save(folder.resolve("a"), new int[64]),
                "PE 1: save.*parts\\(1, 0\\)");
    }

    /** PEs that are not PE 0's neighbours learn of it in a later exchange, and none is left waiting. */
    @WithPeers
    void anotherTypeOrNumberOfFieldsOrALoneRefusalIsAMismatch(Shmem shmem) {
        boolean odd = shmem.myPe() == 0;
        Domain types = ring(shmem);
        Domain fields = ring(shmem);
        Domain refusals = ring(shmem);
        if (odd) {
            outOfBounds(() -> refusals.exchange(new int[0]));
        }

        mismatch(shmem, odd ? () -> types.exchange(new float[3]) : () -> types.exchange(new int[3]), "1 float");
        mismatch(shmem, () -> fields.exchange(new int[odd ? 0 : 2][3]), "0 int");
        mismatch(shmem, () -> refusals.exchange(new int[3]), "its call 2");

        stale(() -> types.exchange(new int[3]), "unusable after a mismatch");
        types.free();
    }

    private static void mismatch(Shmem shmem, Runnable exchange, String detail) {
        refused(
                CollectiveMismatchException.class,
                () -> {
                    for (int step = 0; step < shmem.nPes(); step++) {
                        exchange.run();
                    }
                },
                shmem.myPe() <= 1 ? "PE 0: exchange.*" + detail : "disagree");
    }

    @WithPeers
    void aNeighbourThatHasLeftIsADeadlock(Shmem shmem) {
        Domain ring = ring(shmem);
        if (shmem.myPe() == 1) {
            shmem.close();
        } else if (shmem.myPe() > 2) {
            ring.exchange(new int[3]);
        } else {
            refused(
                    DeadlockException.class,
                    () -> ring.exchange(new int[3]),
                    "exchange",
                    "PE 1",
                    "DomainRefusalsChapter");
            stale(() -> ring.exchange(new int[3]), "unusable");
        }
    }

    @ShmemTest(pes = {2, 5})
    void aSecondThreadIsRefusedWhileOneExchanges(Shmem shmem) {
        Domain ring = ring(shmem);
        int[] block = new int[3];
        Arrays.fill(block, shmem.myPe());
        if (shmem.myPe() == 0) {
            // No neighbour sends before the sync, so whichever thread comes second finds the first still waiting.
            CompletableFuture<?>[] threads = new CompletableFuture<?>[2];
            Arrays.setAll(threads, _ -> Pes.inBackground(Thread.ofPlatform(), () -> ring.exchange(block)));
            assertThat(CompletableFuture.anyOf(threads)
                            .handle((_, thrown) -> thrown)
                            .join())
                    .hasMessageContaining("another thread");
            shmem.syncAll();
            CompletableFuture.allOf(threads).exceptionally(_ -> null).join();
        } else {
            shmem.syncAll();
            ring.exchange(block);
        }

        assertThat(block).containsExactly(Pes.previous(shmem), shmem.myPe(), Pes.next(shmem));
    }

    private static Domain ring(Shmem shmem) {
        return shmem.allocDomain(Domain.shape(shmem.nPes()).halo(1).periodic(true));
    }
}
