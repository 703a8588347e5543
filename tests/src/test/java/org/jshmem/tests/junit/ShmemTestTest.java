package org.jshmem.tests.junit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.TimeoutException;
import org.jshmem.DeadlockException;
import org.jshmem.tests.support.Timeouts;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.jupiter.api.io.TempDir;
import org.opentest4j.AssertionFailedError;
import org.opentest4j.TestAbortedException;

/** The JUnit extension, seen from JUnit's side. */
class ShmemTestTest {
    private static final String QUICK_START = "-XX:TieredStopAtLevel=1";

    @Nested
    class Failures {
        private static Run run;

        @BeforeAll
        static void runTheFailingClass(@TempDir Path folder) throws IOException {
            run = Run.of(Fixtures.Failing.class, folder, QUICK_START);
        }

        @Test
        void onePesAssertionFailsTheTestWithItsNumberValuesAndStack() {
            var failure = assertInstanceOf(AssertionFailedError.class, run.failureOf("assertionOnOnePe"));
            assertThat(failure)
                    .hasMessage("PE 1 of 3: parity ==> expected: <0> but was: <1>")
                    .hasNoSuppressedExceptions();
            assertEquals(1, failure.getActual().getValue());
            assertThat(failure.getStackTrace())
                    .anyMatch(frame -> frame.getMethodName().equals("assertionOnOnePe"));
        }

        @Test
        void aMessageThatIsNeverHandledFailsTheTest() {
            assertThat(run.failureOf("forgottenFinish"))
                    .isInstanceOf(AssertionFailedError.class)
                    .hasMessageContainingAll("never handled", "1 message from PE", "forgottenFinish(Fixtures.java:");
        }

        @Test
        void theNextTestRunsInANewJob() throws IOException {
            assertThat(run.thrownBy("passesAfterAFailure")).isEmpty();
            assertThat(run.pids("passesAfterAFailure"))
                    .hasSize(3)
                    .doesNotContainAnyElementsOf(run.pids("assertionOnOnePe"));
        }

        @Test
        void anAssumptionSkipsTheTestAndKeepsTheJob() throws IOException {
            assertThat(run.failureOf("assumptionOnAll"))
                    .isInstanceOf(TestAbortedException.class)
                    .hasMessageContaining("not today");
            assertEquals(run.pids("passesAfterAFailure"), run.pids("assumptionOnOnePe"));
        }

        @Test
        void anAssumptionOnOnePeSkipsTheTestThoughTheOthersAreStranded() {
            assertThat(run.failureOf("assumptionOnOnePe"))
                    .isInstanceOf(TestAbortedException.class)
                    .hasMessageStartingWith("PE 2 of 3");
        }

        @Test
        void aDeadlockDoesNotBuryItsCauseEvenOneThatCannotBeSerialized() {
            assertThat(run.failureOf("failureAfterItsOwnFollowOn"))
                    .hasMessageContainingAll("PE 1 of 2", "Unserializable: the real cause")
                    .hasNoSuppressedExceptions();
        }

        @Test
        void aJavaAssertFailsTheTestWithoutWaitingForABusyPeer() {
            assertThat(run.failureOf("javaAssertWhileAPeerSleeps"))
                    .isInstanceOf(AssertionError.class)
                    .hasMessage("PE 0 of 2: assertions are on");
        }

        @Test
        void aDeadlockWithNoOtherCauseIsTheFailure() {
            assertThat(run.failureOf("skippedBarrier"))
                    .hasCauseInstanceOf(DeadlockException.class)
                    .hasMessageContainingAll("PE 0 of 2", "barrierAll", "PE 1");
        }

        @Test
        void aTimeoutOnAThreadOfItsOwnNamesThePes() {
            assertThat(run.failureOf("tooSlowOnAThreadOfItsOwn"))
                    .isInstanceOf(TimeoutException.class)
                    .hasMessageContaining("PE 0");
        }

        @Test
        void aPeThatEndsFailsTheTestWhateverItsStatus() {
            assertThat(run.failureOf("dies")).hasMessageContainingAll("PE 1", "42");
            assertThat(run.failureOf("exitsWithZero")).hasMessageContaining("ended in the middle of the test");
        }

        @Test
        void aHandleLeftOpenDoesNotReachTheNextTest() {
            assertThat(run.thrownBy("leavesAHandleOpen")).isEmpty();
            assertThat(run.thrownBy("startsAfresh")).isEmpty();
        }

        @Test
        void nothingIsLeft() throws IOException {
            run.assertNothingIsLeft();
        }
    }

    @Test
    void aTimeoutSaysWhoWaitsWhere(@TempDir Path folder) throws IOException {
        Run run = Timeouts.longEnough(
                seconds -> runUntilTimeout(seconds, Files.createDirectory(folder.resolve("after" + seconds))),
                timedOut -> timedOut.failureOf("tooSlow").getMessage().contains("tooSlow(Fixtures.java"));

        assertThat(run.failureOf("tooSlow")).hasMessageContainingAll("PE 1", "barrierAll", "Fixtures.java");
        assertThat(run.thrownBy("passesAfterATimeout")).isEmpty();
        run.assertNothingIsLeft();
    }

    private static Run runUntilTimeout(int seconds, Path folder) throws IOException {
        Run run = Run.of(
                Fixtures.Slow.class, folder, QUICK_START, Map.of(Timeout.DEFAULT_TIMEOUT_PROPERTY_NAME, seconds + "s"));
        assertThat(run.failureOf("tooSlow"))
                .isInstanceOf(TimeoutException.class)
                .hasMessageContaining(seconds + " seconds");
        return run;
    }

    @Test
    void eachPeRunsTheWholeLifecycleAndNestedClassesShareTheJob(@TempDir Path folder) throws IOException {
        Run run = Run.of(Fixtures.Lifecycle.class, folder, " -Dfixtures.option=given  " + QUICK_START);

        assertThat(run.thrownBy("outer")).isEmpty();
        assertThat(run.thrownBy("inner")).isEmpty();
        assertThat(run.out().lines())
                .containsExactlyInAnyOrder(
                        "[0] PE 0: outer, 1 PE: [baseBefore, before, outer, after]",
                        "[0] PE 0: outer, 2 PEs: [baseBefore, before, outer, after]",
                        "[1] PE 1: outer, 2 PEs: [baseBefore, before, outer, after]",
                        "[0] PE 0: inner, 2 PEs: [baseBefore, before, innerBefore, inner, innerAfter, after]",
                        "[1] PE 1: inner, 2 PEs: [baseBefore, before, innerBefore, inner, innerAfter, after]");
        assertThat(run.err().lines())
                .containsExactlyInAnyOrder("[0] to standard error", "[0] to standard error", "[1] to standard error");
        assertEquals(run.pids("outer-2"), run.pids("inner-2"));
        run.assertNothingIsLeft();
    }

    @Test
    void aFailedSetUpSkipsTheTestButNoTearDown(@TempDir Path folder) throws IOException {
        Run run = Run.of(Fixtures.BrokenSetUp.class, folder, QUICK_START);

        Throwable failure = run.failureOf("neverRuns");
        assertThat(failure).hasMessageContaining("set-up failed");
        assertThat(failure.getSuppressed()).singleElement().asString().contains("tear-down failed");
        assertThat(run.out()).contains("1 PE: [baseBefore]");
    }

    @Test
    void pesThatCannotStartFailTheTest(@TempDir Path folder) throws IOException {
        Run run = Run.of(Fixtures.BrokenSetUp.class, folder, "-XX:+NoSuchOption");

        assertThat(run.failureOf("neverRuns")).hasMessageContaining("could not start");
        assertThat(run.err()).contains("NoSuchOption");
        assertThat(folder.resolve("t")).isEmptyDirectory();
    }

    @Test
    void whatAPeCouldNotDoIsRefusedByName(@TempDir Path folder) throws IOException {
        Run run = Run.of(Fixtures.Unsupported.class, folder, "");

        Map.of(
                        "noSize", "pes = []",
                        "badSize", "pes = [2, 0]",
                        "strangeParameter", "String parameter",
                        "repeated", "@RepeatedTest",
                        "perClass", "PER_CLASS",
                        "constructed", "constructor parameters")
                .forEach((method, culprit) -> assertThat(run.failureOf(method))
                        .isInstanceOf(ExtensionConfigurationException.class)
                        .hasMessageContaining(culprit));
    }
}
