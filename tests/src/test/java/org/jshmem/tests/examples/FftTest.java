package org.jshmem.tests.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jshmem.tests.support.Command;
import org.jshmem.tests.support.NumPy;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The example {@code Fft}, from its source and with the jars of JTransforms, against NumPy's transform. */
class FftTest {
    private static final String COMPARE = """
            import numpy as np
            expected = np.fft.fft2(np.load('in.npy').astype(complex))
            actual = np.load('out.npy').view(complex)[..., 0]
            assert actual.shape == expected.shape, actual.shape
            print(np.abs(actual - expected).max() / np.abs(expected).max())
            """;

    /** The second has more PEs than rows, and rows so long that JTransforms starts threads of its own. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            2 | (random((45, 64)) + 1j * random((45, 64))).T
            3 | (255 * random((2, 16384))).astype('u1')
            """)
    void itGivesWhatNumPyGives(int pes, String matrix, @TempDir Path folder) {
        String write =
                "import numpy as np; random = np.random.default_rng(1).random; np.save('in.npy', " + matrix + ")";
        NumPy.script(write).in(folder).run().assertHealthy();
        String jars = Stream.of(System.getProperty("java.class.path").split(":", -1))
                .filter(jar -> jar.matches(".*/(JTransforms|JLargeArrays|commons-math3)-[^/]*"))
                .collect(Collectors.joining(":"));

        Command.shmemrun("-n", pes, "-cp", jars, Examples.SOURCES.resolve("Fft.java"), "in.npy", "out.npy")
                .in(folder)
                .run()
                .assertHealthy();

        assertThat(Double.parseDouble(
                        NumPy.script(COMPARE).in(folder).run().assertHealthy().out()))
                .isLessThan(1e-12);
    }
}
