package org.jshmem.tests.examples;

import java.nio.file.Path;
import java.util.List;
import org.jshmem.tests.support.Command;

/** Runs the examples as the build compiled them. */
final class Examples {
    static final Path SOURCES = Command.ROOT.resolve("examples/src/main/java");

    private static final Path CLASSES = Command.ROOT.resolve("examples/target/classes");

    private Examples() {}

    static Command job(int pes, String example, Object... arguments) {
        return Command.shmemrun("-n", pes, "-Duser.language=en", "-cp", CLASSES, example, List.of(arguments));
    }
}
