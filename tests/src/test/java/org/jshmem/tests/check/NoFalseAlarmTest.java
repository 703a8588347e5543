package org.jshmem.tests.check;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.jshmem.tests.support.Command;
import org.jshmem.tests.support.Effort;
import org.jshmem.tests.support.Outcome;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Correct programs under the checker. */
class NoFalseAlarmTest {
    private static final Path EXAMPLES = Command.ROOT.resolve("examples/target/classes");

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Hello",
                "PingPong 1000",
                "Jacobi 13 51",
                "Gups 14",
                "BucketSort 5000 3",
                "Bfs 11",
                "Wavefront 500",
                "Pipeline 1000",
                "MolecularDynamics 7 3",
                "WordCount README.md LICENSE"
            })
    void anExampleHasNoRace(String command) {
        Outcome outcome = Command.shmemrun(
                        "-n",
                        Effort.of(3, 5),
                        "--check",
                        "-J-XX:TieredStopAtLevel=1",
                        "-cp",
                        EXAMPLES,
                        List.of(command.split(" ", -1)))
                .in(Command.ROOT)
                .run();

        assertThat(outcome.assertStatus(0).err()).doesNotContain("data race");
    }
}
