package org.jshmem.tests.launcher;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jshmem.tests.launcher.Jobs.count;
import static org.jshmem.tests.launcher.Jobs.endsPromptly;
import static org.jshmem.tests.launcher.Jobs.job;

import java.util.concurrent.Executors;
import org.jshmem.DeadlockException;
import org.jshmem.Shmem;
import org.jshmem.tests.support.Outcome;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** An exception ends the job, and the report has the first one once. */
class FailureReportTest {
    @ParameterizedTest
    @ValueSource(strings = {"alone", "pool", "endless hook"})
    void thePeThatThrowsIsBlamedOnceWhateverElseItsJvmDoes(String company) {
        Outcome outcome = endsPromptly(job(Thrower.class, company), 4).assertStatus(1);

        assertThat(outcome.err())
                .startsWith("shmemrun: PE 2 threw java.lang.IllegalStateException: bad cell")
                .containsOnlyOnce("Thrower.main(")
                .doesNotContain("DeadlockException", "Boot", "reflect");
        assertThat(outcome.err().lines()).hasSizeLessThanOrEqualTo(3);
    }

    static final class Thrower {
        void main(String[] args) {
            switch (args[0]) {
                case "pool" -> Executors.newFixedThreadPool(1).execute(() -> {});
                case "endless hook" -> Runtime.getRuntime().addShutdownHook(new Thread(Programs::sleepForEver));
                default -> {}
            }
            try (Shmem shmem = Shmem.init()) {
                Programs.ready(shmem);
                if (shmem.myPe() == 2) {
                    throw new IllegalStateException("bad cell");
                }
                shmem.barrierAll();
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"700, barrier", "3500, barrier", "1500, await"})
    void aPeThatClosesAndFailsLaterIsStillTheFirst(int millis, String wait) {
        Outcome outcome = job("-n 3", SlowToFail.class, millis, wait).run().assertStatus(5);

        assertThat(outcome.err()).contains("shmemrun: PE 1 exited with status 5");
    }

    static final class SlowToFail {
        void main(String[] args) throws InterruptedException {
            try (Shmem shmem = Shmem.init()) {
                if (shmem.myPe() != 1 && args[1].equals("barrier")) {
                    shmem.barrierAll();
                } else if (shmem.myPe() != 1) {
                    shmem.storeCounter().await(1);
                }
            }
            Thread.sleep(Integer.parseInt(args[0]));
            System.exit(5);
        }
    }

    @Test
    void aDeadlockThatAPeGotOverDoesNotMakeItAFollower() {
        Outcome outcome = job("-n 2", SecondTry.class).run().assertStatus(5);

        assertThat(outcome.err()).startsWith("shmemrun: PE 0 exited with status 5");
    }

    static final class SecondTry {
        void main() throws InterruptedException {
            try (Shmem shmem = Shmem.init()) {
                if (shmem.myPe() == 0) {
                    shmem.barrierAll();
                }
            } catch (DeadlockException e) {
                System.out.println("PE 1 left the first session");
            }
            Shmem shmem = Shmem.init();
            long first = shmem.world().broadcast(ProcessHandle.current().pid(), 0);
            if (shmem.myPe() == 0) {
                System.exit(5);
            }
            shmem.close();
            Programs.await(() -> ProcessHandle.of(first).isEmpty());
            Thread.sleep(300);
            System.exit(7);
        }
    }

    @Test
    void aGlobalExitWithZeroDoesNotHideAnEarlierDeath() {
        Outcome outcome = job("-n 2", CoverUp.class).run().assertStatus(3);

        assertThat(outcome.err()).contains("PE 1 exited with status 3");
    }

    static final class CoverUp {
        void main() {
            Shmem shmem = Shmem.init();
            long other = shmem.world().broadcast(ProcessHandle.current().pid(), 1);
            if (shmem.myPe() == 1) {
                Runtime.getRuntime().halt(3);
            }
            Programs.await(() -> ProcessHandle.of(other).isEmpty());
            shmem.globalExit(0);
        }
    }

    @Test
    void theSameExceptionOnEveryPeIsPrintedOnce() {
        Outcome outcome = job(AllThrow.class, "same").run().assertStatus(1);

        assertThat(outcome.err())
                .startsWith("shmemrun: PEs 0-3 threw java.lang.IllegalArgumentException: no input")
                .containsOnlyOnce("AllThrow.main(")
                .containsOnlyOnce("Caused by: java.lang.ArithmeticException");
    }

    @Test
    void messagesThatDifferAreAllKeptUnderOneTrace() {
        Outcome outcome = job("-n 3", AllThrow.class, "own").run().assertStatus(1);

        assertThat(outcome.err()).contains("no input 0", "no input 1", "no input 2");
        assertThat(count(outcome.err(), "AllThrow.main(")).isOne();
    }

    static final class AllThrow {
        void main(String[] args) {
            try (Shmem shmem = Shmem.init()) {
                shmem.barrierAll();
                String suffix = args[0].equals("own") ? " " + shmem.myPe() : "";
                throw new IllegalArgumentException("no input" + suffix, new ArithmeticException());
            }
        }
    }

    @Test
    void anExceptionInAStaticInitializerKeepsItsCause() {
        Outcome outcome = job("-n 1", BadInitializer.class).run().assertStatus(1);

        assertThat(outcome.err()).contains("PE 0 threw java.lang.ExceptionInInitializerError", "\"seven\"");
    }

    static final class BadInitializer {
        static final int SIZE = Integer.parseInt(System.getProperty("size", "seven"));

        void main() {
            System.out.println(SIZE);
        }
    }

    @Test
    void aFullJavaHeapIsReported() {
        Outcome outcome = job("-n 1 -J-Xmx16m", Hoarder.class).run().assertStatus(1);

        assertThat(outcome.err()).contains("PE 0", "OutOfMemoryError").doesNotContain("java.lang.invoke");
    }

    static final class Hoarder {
        static Object[] hoard = {};

        void main() {
            while (true) {
                hoard = new Object[] {hoard, new byte[1000]};
            }
        }
    }
}
