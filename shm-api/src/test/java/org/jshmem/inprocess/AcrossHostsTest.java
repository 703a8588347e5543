package org.jshmem.inprocess;

import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** The library's far paths, on an {@link InProcessJob}. */
class AcrossHostsTest {
    @TempDir
    Path folder;

    @TestFactory
    Stream<DynamicTest> onOneHost() throws Exception {
        return programsOn("aaa");
    }

    @TestFactory
    Stream<DynamicTest> withOnePeOnEachHost() throws Exception {
        return programsOn("ab");
    }

    @TestFactory
    Stream<DynamicTest> onThreeUnequalHostsWhosePesInterleave() throws Exception {
        return programsOn("abbcb");
    }

    @Test
    void aMemberThatArrivesTwiceDoesNotCountForItsNeighbour() throws Throwable {
        new InProcessJob("aab", folder).run(Failures.class.getDeclaredMethod("arriveTwice"));
    }

    @Test
    void aCloseWhoseConnectionHasFailedStillCloses() throws Throwable {
        new InProcessJob("ab", folder).run(Failures.class.getDeclaredMethod("closeWithoutConnection"));
    }

    @Test
    void anUnlockThatFailsHalfwayMakesTheLockUnusableForAll() throws Throwable {
        new InProcessJob("aab", folder).run(Failures.class.getDeclaredMethod("failInUnlock"));
    }

    @Test
    void sendsToPesThatTakeNothingQueueNothingInTheTransport() throws Throwable {
        new InProcessJob("abb", folder).run(Failures.class.getDeclaredMethod("sendToPesThatTakeNothing"));
    }

    /** One job runs all the programs, each between an init and a close. */
    private Stream<DynamicTest> programsOn(String placement) throws Exception {
        InProcessJob job = new InProcessJob(placement, folder);
        return Stream.of(Programs.class.getDeclaredMethods())
                .filter(method -> !Modifier.isPrivate(method.getModifiers()))
                .sorted(Comparator.comparing(Method::getName))
                .map(program -> dynamicTest(
                        program.getName(),
                        () -> assertTimeoutPreemptively(Duration.ofMinutes(2), () -> job.run(program))));
    }
}
