package org.jshmem.tests.support;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Runs Python scripts that import NumPy. Where there is none, the test is skipped. */
public final class NumPy {
    /** Debian's NumPy serves only Debian's Python, which need not be the first on the PATH. */
    private static final Optional<Path> PYTHON = Stream.of((System.getenv("PATH") + ":/usr/bin").split(":", -1))
            .map(bin -> Path.of(bin, "python3"))
            .filter(Files::isExecutable)
            .filter(candidate ->
                    Command.of(candidate, "-c", "import numpy").run().status() == 0)
            .findFirst();

    private NumPy() {}

    public static Command script(String script, Object... arguments) {
        if (PYTHON.isEmpty()) {
            System.out.println("Skipped a test of .npy files: no python3 on the PATH has NumPy.");
        }
        assumeTrue(PYTHON.isPresent(), "no python3 with NumPy");
        return Command.of(PYTHON.get(), "-c", script, List.of(arguments));
    }
}
