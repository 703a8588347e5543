package org.jshmem.tests.hosts;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jshmem.tests.support.Command;
import org.jshmem.tests.support.Effort;
import org.jshmem.tests.support.TestHosts.Ucx;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Every example, unchanged, gives across hosts what it gives on one. The quick form runs one of them, once. */
class HostsExamplesTest extends OnTestHosts {
    private static final List<String> EXAMPLES = List.of(
            "Gups 14",
            "Hello",
            "PingPong 1000",
            "Jacobi 37 51",
            "BucketSort 5000",
            "Bfs 10",
            "Wavefront 333",
            "Pipeline",
            "MolecularDynamics 10 20",
            "WordCount " + Command.ROOT.resolve("LICENSE"));

    private static final Map<String, List<String>> ON_ONE_HOST = new HashMap<>();

    static Stream<Arguments> jobs() {
        return EXAMPLES.stream()
                .flatMap(example -> Stream.of(
                        Arguments.of(example, "host1:1,host2:2,host3:1", Ucx.DEBIAN),
                        Arguments.of(example, "host1:1,host2:2,host3:1", Ucx.CONDA_FORGE),
                        Arguments.of(example, "host1:2,host2:2", Ucx.DEBIAN),
                        Arguments.of(example, "host1:2,host2:2", Ucx.CONDA_FORGE)))
                .limit(Effort.of(1, 100));
    }

    @ParameterizedTest(name = "{0} on {1}, {2}")
    @MethodSource("jobs")
    void theResultsAreThoseOfOneHost(String example, String list, Ucx ucx) {
        List<Object> program = List.of("-Duser.language=en", "-cp", Command.ROOT.resolve("examples/target/classes"));
        List<String> words = List.of(example.split(" ", example.startsWith("WordCount") ? 2 : -1));

        List<String> across = results(hosts.shmemrun(list, program, words).env("JSHMEM_UCX", ucx.folder()));

        assertThat(across)
                .isNotEmpty()
                .isEqualTo(
                        ON_ONE_HOST.computeIfAbsent(example, _ -> results(Command.shmemrun("-n", 4, program, words))));
    }

    @Test
    void bfsFinishesOnThreeHostsAtItsDefaultSize() {
        onlyInAFullRun();

        assertThat(results(hosts.shmemrun(
                        "host1,host2,host3", "-cp", Command.ROOT.resolve("examples/target/classes"), "Bfs")))
                .anyMatch(line -> line.startsWith("16 valid searches"));
    }

    /** Times and rates are the only numbers with a point. */
    private static List<String> results(Command job) {
        return job.run().assertHealthy().lines().stream()
                .map(line -> line.replaceAll("\\d+\\.\\d+(e[-+]\\d+)?", "#"))
                .sorted()
                .toList();
    }
}
