package org.jshmem.tests.launcher;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jshmem.tests.launcher.Jobs.jar;
import static org.jshmem.tests.launcher.Jobs.jarOf;
import static org.jshmem.tests.launcher.Jobs.job;
import static org.jshmem.tests.launcher.Jobs.write;
import static org.jshmem.tests.support.Command.shmemrun;

import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jshmem.Shmem;
import org.jshmem.launcher.program.Library;
import org.jshmem.tests.support.Command;
import org.jshmem.tests.support.Outcome;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.LoggerFactory;
import org.slf4j.helpers.NOP_FallbackServiceProvider;

/** Jars, source files and classes each find the library and their own dependencies. */
class ProgramKindsTest {
    @TempDir
    Path folder;

    @Test
    void aJarWithoutTheLibraryRunsInSilence() throws IOException {
        Outcome outcome = shmemrun("-n", 4, jarOf(folder.resolve("App.jar"), Programs.Hello.class))
                .run();

        assertThat(outcome.assertHealthy().lines())
                .containsExactlyInAnyOrder("hello 0 of 4", "hello 1 of 4", "hello 2 of 4", "hello 3 of 4");
    }

    @Test
    void aFatJarWithItsOwnLibraryAndLoggingProviderRunsInSilence() throws IOException {
        Path app = jarOf(folder.resolve("App.jar"), Logging.class);
        try (FileSystem fat = FileSystems.newFileSystem(app)) {
            for (String library : (libraryClassPath() + ":" + Library.placeOf(LoggerFactory.class)).split(":", -1)) {
                copyClasses(Path.of(library), fat);
            }
            write(
                    fat.getPath("/META-INF/services/org.slf4j.spi.SLF4JServiceProvider"),
                    NOP_FallbackServiceProvider.class.getName());
        }

        assertThat(shmemrun("-n", 4, app).run().assertHealthy().lines()).hasSize(4);
    }

    static final class Logging {
        void main() {
            try (Shmem shmem = Shmem.init()) {
                LoggerFactory.getLogger("app").info("started");
                System.out.println("logged on " + shmem.nPes());
            }
        }
    }

    private static void copyClasses(Path jar, FileSystem target) throws IOException {
        try (FileSystem source = FileSystems.newFileSystem(jar);
                Stream<Path> files = Files.walk(source.getPath("/org"))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                Path copy = target.getPath(file.toString());
                Files.createDirectories(copy.getParent());
                Files.copy(file, copy);
            }
        }
    }

    private static String libraryClassPath() {
        return shmemrun("--classpath").run().assertHealthy().out().strip();
    }

    @Test
    void aManifestsClassPathAndAddOpensHold() throws IOException {
        jar(folder.resolve("lib/hello.jar"), Map.of(), Programs.Hello.class);
        Map<String, String> manifest = Map.of(
                "Main-Class", Dependent.class.getName(),
                "Class-Path", "lib/hello.jar",
                "Add-Opens", "java.base/java.util");
        Path app = jar(folder.resolve("App.jar"), manifest, Dependent.class, Programs.class);

        assertThat(shmemrun("-n", 2, app).run().assertHealthy().lines()).contains("hello 1 of 2", "open true");
    }

    static final class Dependent {
        void main() {
            new Programs.Hello().main();
            System.out.println("open "
                    + List.class.getModule().isOpen("java.util", getClass().getModule()));
        }
    }

    @Test
    void aClassPathMayHaveWildcardsAndNoneOfTheLaunchersDependencies() throws IOException {
        jar(folder.resolve("lib/a.jar"), Map.of(), Programs.Hello.class);
        jar(folder.resolve("lib/b.jar"), Map.of(), Snoop.class);

        Outcome outcome = shmemrun("-n", 2, "-cp", "lib/*", Snoop.class.getName())
                .in(folder)
                .run();

        assertThat(outcome.assertHealthy().lines()).contains("hello 1 of 2", "main null");
    }

    static final class Snoop {
        static void main() {
            new Programs.Hello().main();
            System.out.println(
                    Thread.currentThread().getName() + " " + ClassLoader.getSystemResource("jnr/ffi/Runtime.class"));
        }
    }

    @Test
    void aCompactSourceFileFindsItsSiblingsAndLeavesNoClassFile() throws IOException {
        write(folder.resolve("Greeting.java"), "class Greeting { static String TEXT = \"grüezi\"; }");
        Path app = write(folder.resolve("App.java"), """
                import org.jshmem.*;

                void main() {
                    try (Shmem shmem = Shmem.init()) {
                        shmem.printf("%s", Greeting.TEXT);
                    }
                }
                """);

        assertThat(shmemrun("-n", 2, app).run().assertHealthy().lines())
                .containsExactlyInAnyOrder("PE 0: grüezi", "PE 1: grüezi");
        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("App.java", "Greeting.java");
    }

    @Test
    void aSourceFileMayHaveAnyNameAPackageResourcesAndAClassPath() throws IOException {
        jar(folder.resolve("lib/a.jar"), Map.of(), Outcome.class);
        write(folder.resolve("src/util/Text.java"), "package util; public class Text { public static int N = 3; }");
        write(folder.resolve("src/my/app/data.txt"), "data");
        write(folder.resolve("src/my/app/my-app.java"), """
                package my.app;

                public class Solver {
                    public static void main(String[] args) throws Exception {
                        String data = new String(Solver.class.getResourceAsStream("data.txt").readAllBytes());
                        System.out.println(new org.jshmem.tests.support.Outcome(0, data + util.Text.N, "").out());
                    }
                }
                """);

        Outcome outcome = shmemrun("-n", 1, "-cp", "lib/*", "src/my/app/my-app.java")
                .in(folder)
                .run();

        assertThat(outcome.assertHealthy().lines()).containsExactly("data3");
    }

    @Test
    void aProgramThatCannotStartGetsOneMessage() throws IOException {
        Path broken = write(folder.resolve("Broken.java"), "void main() { int x = \"text\"; }");

        assertThat(shmemrun("-n", 4, broken).run().assertStatus(1).err())
                .contains("Broken.java:1")
                .containsOnlyOnce("incompatible types");
        assertThat(shmemrun("-n", 4, "-cp", folder, "Absent")
                        .run()
                        .assertStatus(1)
                        .err())
                .contains("there is no class Absent")
                .hasLineCount(1);
        assertThat(job(Programs.class).run().assertStatus(1).err())
                .contains("has no main method")
                .hasLineCount(1);
    }

    @Test
    void aPesChildIsAJobOfItsOwn() {
        List<String> hello = Jobs.words(Programs.Hello.class);
        Outcome plain = job(
                        "-n 3",
                        Nesting.class,
                        Command.JAVA,
                        "-cp",
                        libraryClassPath() + ":" + Jobs.CLASSES,
                        hello.getLast())
                .run();
        Outcome launched = job("-n 3", Nesting.class, Command.SHMEMRUN, "-n", 2, "-cp", Jobs.CLASSES, hello.getLast())
                .run();

        assertThat(plain.assertHealthy().lines()).containsExactly("hello 0 of 1", "parent of 3");
        assertThat(launched.assertHealthy().lines())
                .containsExactlyInAnyOrder("hello 0 of 2", "hello 1 of 2", "parent of 3");
    }

    static final class Nesting {
        void main(String[] command) throws IOException, InterruptedException {
            try (Shmem shmem = Shmem.init()) {
                if (shmem.myPe() == 0) {
                    Programs.check(
                            new ProcessBuilder(command).inheritIO().start().waitFor() == 0, "the child's status");
                    System.out.println("parent of " + shmem.nPes());
                }
                shmem.barrierAll();
            }
        }
    }
}
