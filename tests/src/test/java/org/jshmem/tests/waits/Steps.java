package org.jshmem.tests.waits;

import static org.assertj.core.api.Assertions.assertThat;

import org.jshmem.CollectiveMismatchException;
import org.jshmem.DeadlockException;
import org.jshmem.Shmem;
import org.jshmem.Team;

/** Steps that the tests of failed waits share. */
final class Steps {
    private Steps() {}

    static void assertToldOfPeOne(Throwable thrown) {
        assertThat(thrown)
                .isInstanceOfAny(DeadlockException.class, CollectiveMismatchException.class)
                .hasMessageContainingAll("PE 1", "given up");
    }

    static Team copyOfWorld(Shmem shmem) {
        return shmem.world().split(0, 0);
    }

    /** Each PE takes its step, if it has one, once those before it have taken theirs. */
    static void inTurn(Shmem shmem, Runnable... steps) {
        for (int pe = 0; pe < steps.length; pe++) {
            if (pe == shmem.myPe()) {
                steps[pe].run();
            }
            shmem.barrierAll();
        }
    }
}
