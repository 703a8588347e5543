package org.jshmem.tests.programs;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jshmem.heap.job.Version;
import org.jshmem.tests.support.Command;
import org.jshmem.tests.support.Outcome;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The published jars on the module path. */
class ModulesTest {
    private static final String NO_LOG = "-Dslf4j.provider=org.slf4j.helpers.NOP_FallbackServiceProvider";

    private final Workspace here;

    ModulesTest(@TempDir Path folder) {
        here = new Workspace(folder);
    }

    @ParameterizedTest
    @CsvSource({
        "shm-heap, org.jshmem.heap",
        "shm-atomics, org.jshmem.atomics",
        "shm-api, org.jshmem",
        "shm-ucx, org.jshmem.ucx",
        "shm-tools, org.jshmem.tools",
        "shm-launcher, org.jshmem.launcher",
        "shm-junit, org.jshmem.junit"
    })
    void aJarHasItsModuleName(String artifact, String module) {
        assertThat(ModuleFinder.of(jarOf(artifact)).findAll())
                .map(found -> found.descriptor())
                .map(ModuleDescriptor::name)
                .containsExactly(module);
    }

    @Test
    void aModuleRunsWithoutSlf4jAndLogsThroughItIfItIsThere() throws IOException {
        Path descriptor = here.write("app/module-info.java", "module app { requires org.jshmem; }");
        Path source = here.write("app/app/Main.java", """
                package app;
                public class Main {
                    public static void main(String[] args) {
                        try (var shmem = org.jshmem.Shmem.init()) { IO.println(shmem.getClass().getModule()); }
                    }
                }
                """);
        Path classes = Files.createDirectory(here.folder().resolve("classes"));
        Workspace.tool(
                "javac",
                List.of("-p", Workspace.LIBRARY, "-d", classes.toString(), descriptor.toString(), source.toString()));

        assertThat(Workspace.LIBRARY).doesNotContain("slf4j");
        assertThat(runVerbosely(NO_LOG).err()).contains("jshmem: PE 0: layout");
        assertThat(runVerbosely(NO_LOG, "-cp", Workspace.SLF4J).err()).doesNotContain("jshmem: ");
    }

    @Test
    void theLaunchersJavaApiRunsAJobFromTheModulePath() throws IOException {
        here.compile("classes", "class Pe { void main() { IO.println(org.jshmem.Shmem.init().nPes()); } }");
        here.write("Starter.java", """
                import org.jshmem.launcher.*;
                void main() throws Exception {
                    System.exit(Job.builder(Program.mainClass("classes", "Pe")).pes(2).start().waitFor().status());
                }
                """);
        String modules =
                Workspace.LIBRARY + ":" + jarOf("shm-launcher") + ":" + jarOf("shm-tools") + ":" + jarOf("shm-ucx");

        Outcome outcome = Command.of(Command.JAVA, "-p", modules, "--add-modules=ALL-MODULE-PATH", "Starter.java")
                .in(here.folder())
                .run();

        assertThat(outcome.assertStatus(0).lines()).containsExactly("2", "2");
    }

    private static Path jarOf(String artifact) {
        return Command.ROOT.resolve(artifact, "target", artifact + "-" + Version.RELEASE + ".jar");
    }

    private Outcome runVerbosely(String... options) {
        Outcome outcome = Command.of(
                        Command.JAVA, List.of(options), "-p", Workspace.LIBRARY + ":classes", "-m", "app/app.Main")
                .env("SHMEM_DEBUG", 1)
                .in(here.folder())
                .run();
        assertThat(outcome.assertStatus(0).lines()).containsExactly("module org.jshmem");
        return outcome;
    }
}
