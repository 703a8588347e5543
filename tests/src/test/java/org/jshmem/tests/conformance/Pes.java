package org.jshmem.tests.conformance;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.jshmem.Shmem;
import org.jshmem.Team;

/** Neighbours, teams and threads for the tests. */
final class Pes {
    private Pes() {}

    static int next(Shmem shmem) {
        return (shmem.myPe() + 1) % shmem.nPes();
    }

    static int previous(Shmem shmem) {
        return (shmem.myPe() + shmem.nPes() - 1) % shmem.nPes();
    }

    static boolean isOneHost(Shmem shmem) {
        return shmem.shared().nPes() == shmem.nPes();
    }

    static boolean isNear(Shmem shmem, int pe) {
        return shmem.world().translatePe(pe, shmem.shared()) >= 0;
    }

    /** A second team of all PEs in their order: {@code shared()}, where that is one. */
    static Team secondWorld(Shmem shmem) {
        return isOneHost(shmem) ? shmem.shared() : shmem.world().split(0, 0);
    }

    static Optional<Team> firstPes(Shmem shmem, int count) {
        return shmem.world().splitStrided(0, 1, count);
    }

    /** The world backwards, in which a number that was not translated shows. */
    static Team reversed(Shmem shmem) {
        return shmem.world().splitStrided(shmem.nPes() - 1, -1, shmem.nPes()).orElseThrow();
    }

    /** The world numbers of a team's members, in its order. */
    static List<Integer> members(Shmem shmem, Team team) {
        return IntStream.range(0, team.nPes())
                .mapToObj(pe -> team.translatePe(pe, shmem.world()))
                .toList();
    }

    /** Starts a thread; joining the result rethrows what it threw. */
    static CompletableFuture<Void> inBackground(Thread.Builder kind, Runnable work) {
        return CompletableFuture.runAsync(work, kind::start);
    }

    static void inThreads(Thread.Builder kind, int count, IntConsumer work) {
        IntStream.range(0, count)
                .mapToObj(thread -> inBackground(kind, () -> work.accept(thread)))
                .toList()
                .forEach(CompletableFuture::join);
    }

    /** Lets the others get ahead, or fall asleep. No test may need that to pass. */
    static void pause(int millis) {
        try {
            Thread.sleep(millis);
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }
}
