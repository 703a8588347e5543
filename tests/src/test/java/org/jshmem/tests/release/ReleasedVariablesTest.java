package org.jshmem.tests.release;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jshmem.Shmem;
import org.jshmem.tests.support.Command;
import org.jshmem.tests.support.Outcome;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Holds the environment variables that the last release's manual shows. Removing one needs an upgrade step in the
 * changelog. {@code FirstRunTest} holds {@code XDG_CACHE_HOME}, {@code JSHMEM_AOT} and {@code JSHMEM_JDK_DIRS}; the
 * tests of joining and across hosts hold {@code JSHMEM_JOIN} and {@code JSHMEM_UCX}.
 */
class ReleasedVariablesTest {
    @TempDir
    Path folder;

    private static Command job() {
        return Probe.job(List.of("-n", 1));
    }

    @ParameterizedTest
    @ValueSource(strings = {"SHMEM_", "SMA_"})
    void theVariablesOfOpenShmem(String prefix) {
        Outcome outcome = job().env(prefix + "SYMMETRIC_SIZE", "16m")
                .env(prefix + "VERSION", 1)
                .env(prefix + "INFO", 1)
                .env(prefix + "DEBUG", 1)
                .run();

        assertThat(outcome.assertStatus(0).out()).contains(" heap=16777216 ");
        assertThat(outcome.err().lines())
                .anyMatch(line -> line.startsWith(Shmem.name()))
                .anyMatch(line -> line.startsWith("SHMEM_SYMMETRIC_SIZE: "))
                .anyMatch(line -> line.contains("heap file"));
    }

    @Test
    void theJvmsOwnVariablesReachThePes() {
        Outcome outcome = job().env("JAVA_TOOL_OPTIONS", "-Dj=1")
                .env("JDK_JAVA_OPTIONS", "-Dk=2")
                .run();

        assertThat(outcome.assertStatus(0).out()).contains(" j=1 k=2 ");
    }

    @Test
    void theLaunchersOptionsAndTemporaryFolder() {
        Outcome outcome = job().env("JSHMEM_LAUNCHER_OPTIONS", "-Dk=launcher -XshowSettings:properties")
                .env("TMPDIR", folder)
                .run();

        assertThat(outcome.assertStatus(0).err()).contains("k = launcher", "java.io.tmpdir = " + folder);
        assertThat(outcome.out()).contains(" k=null ");
    }

    @Test
    void javaHomeComesFirst() throws IOException {
        Files.writeString(folder.resolve("release"), "JAVA_VERSION=\"99\"\n");
        Path java = Files.createDirectory(folder.resolve("bin")).resolve("java");
        Files.writeString(java, "#!/bin/sh\nexit 99\n").toFile().setExecutable(true);

        job().env("JAVA_HOME", folder).run().assertStatus(99);
    }
}
