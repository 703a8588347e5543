package org.jshmem.tests.programs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.jshmem.launcher.program.PeCommand;
import org.jshmem.tests.support.Command;
import org.jshmem.tests.support.Outcome;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The launcher's JVM options and the user's do not break each other, and a failed start names its cause. */
class JvmOptionsTest {
    private final Workspace here;

    JvmOptionsTest(@TempDir Path folder) {
        here = new Workspace(folder);
    }

    @BeforeEach
    void compile() throws IOException {
        here.compile("classes", """
                class App {
                    void main() {
                        org.jshmem.Shmem.init().close();
                        IO.println(Runtime.getRuntime().availableProcessors() + " " + Runtime.getRuntime().maxMemory());
                    }
                }
                """);
    }

    private Command job(Object... options) {
        return Command.shmemrun("-n", 2, List.of(options), "-cp", "classes", "App")
                .in(here.folder());
    }

    @Test
    void theJavaHeapAsksForHugePagesUnlessTheUserSaysOtherwise() throws IOException {
        Path mode = Path.of("/sys/kernel/mm/transparent_hugepage/enabled");
        assumeTrue(Files.exists(mode) && Files.readString(mode).contains("[madvise]"), "no huge pages on request");
        Object[] shown = {"-n", 1, "-J-XX:+PrintCommandLineFlags"};

        assertThat(job(shown).run().assertHealthy().out()).contains("-XX:+UseTransparentHugePages");
        assertThat(job(shown)
                        .env("JAVA_TOOL_OPTIONS", "-XX:-UseTransparentHugePages")
                        .run()
                        .assertStatus(0)
                        .out())
                .contains("-XX:-UseTransparentHugePages");
    }

    @Test
    void heapsWithNoRoomForACachesObjectsStillStart() {
        job().run().assertHealthy(); // Makes the caches.

        job("-J-XX:+UseSerialGC", "-J-Xmx1g", "-J-Xmn1g").run().assertStatus(0);
        job("-J-Xmx8m").run().assertStatus(0);
        job().env("JSHMEM_LAUNCHER_OPTIONS", "-Xmx1g -Xmn1g").run().assertStatus(0);
    }

    @Test
    void everyClassOfTheLibraryIsInThePesCache() throws IOException {
        job().run().assertHealthy();
        List<String> command = List.of(job("--verbose")
                .run()
                .err()
                .replaceFirst("(?s).*PE 0 runs ([^\n]*).*", "$1")
                .split(" ", -1));
        String cache = command.stream()
                .filter(word -> word.startsWith("-XX:AOTCache="))
                .findFirst()
                .orElseThrow();
        String jar = command.get(command.indexOf("-cp") + 1).split(":", -1)[0];

        String loaded = Command.of(
                        Command.JAVA,
                        "--enable-native-access=ALL-UNNAMED",
                        PeCommand.EXPORTS,
                        cache,
                        "-XX:AOTMode=on",
                        "-Xlog:class+load",
                        "-cp",
                        jar,
                        "-version")
                .run()
                .assertStatus(0)
                .out();

        try (ZipFile library = new ZipFile(jar)) {
            assertThat(library.stream()
                            .map(ZipEntry::getName)
                            .filter(name -> name.endsWith(".class") && !name.contains("/launcher/")))
                    .hasSizeGreaterThan(100)
                    .filteredOn(
                            name -> !loaded.contains(name.replace(".class", "").replace('/', '.') + " source: shared"))
                    .isEmpty();
        }
    }

    @Test
    void aPeGeneratesNoClassForADirectMethodHandleAsItStarts() throws IOException {
        here.compile(
                "classes", "class App { public static void main(String[] a) { org.jshmem.Shmem.init().close(); } }");
        job().run().assertHealthy();

        Outcome outcome =
                job("-Djava.lang.invoke.MethodHandle.TRACE_RESOLVE=true").run();

        assertThat(outcome.assertHealthy().lines())
                .anyMatch(line -> line.startsWith("[LF_RESOLVE]"))
                .noneMatch(line -> line.matches(".*DirectMethodHandle.*\\(fail\\)|.*\\(generated\\)"));
    }

    @Test
    void aFileOfOptionsReplacesOnlyWhatItSets() throws IOException {
        here.write("harmless", "-Dk=v # -Xmx64m");
        here.write("small", "-Xmx64m -XX:ActiveProcessorCount=7");
        Outcome usual = job().run().assertHealthy();

        assertThat(job("-J@harmless").run().assertHealthy().out()).isEqualTo(usual.out());
        assertThat(job("-J-XX:VMOptionsFile=small").run().assertHealthy().lines())
                .containsOnly("7 " + (64 << 20));
        assertThat(job("-J@absent").run().assertStatus(2).err())
                .contains("'absent'")
                .hasLineCount(1);
    }

    @Test
    void aLogOfTheUsersAppearsAndWarningsStayOffStandardOutput() {
        Object[] warns = {"-J-XX:+UseG1GC", "-J-XX:NewSize=32m", "-J-XX:MaxNewSize=16m"};
        Object[] logs = Stream.concat(Stream.of(warns), Stream.of("-J-Xlog:safepoint,gc+init"))
                .toArray();

        for (Command command : List.of(job(logs), job(warns).env("JAVA_TOOL_OPTIONS", "-Xlog:gc+init"))) {
            Outcome outcome = command.run().assertStatus(0);
            assertThat(outcome.out()).contains("[gc,init]").doesNotContain("[warning]");
            assertThat(outcome.err()).contains("[warning]");
        }
    }

    @Test
    void shutdownHooksRunDespiteXrs() throws IOException {
        here.compile("classes", """
                class App {
                    void main() throws Exception {
                        Runtime.getRuntime().addShutdownHook(new Thread(() -> IO.println("hook")));
                        ProcessHandle.current().parent().orElseThrow().destroy();
                        Thread.sleep(60_000);
                    }
                }
                """);

        assertThat(here.shmemrun("-J-Xrs", "-cp", "classes", "App")
                        .run()
                        .assertStatus(143)
                        .lines())
                .containsExactly("hook");
    }

    @ParameterizedTest
    @CsvSource({"-v, 1000000, 2", "-v, 3000000, 2", "-d, 50000, 2", "-n, 20, 2", "-n, 64, 40", "-f, 100, 2"})
    void aLimitThatIsTooLowIsNamed(String limit, long value, int pes) {
        Outcome outcome = Command.bash("ulimit $1 $2 && exec \"$SHMEMRUN\" -n $3 -cp classes App", limit, value, pes)
                .in(here.folder())
                .run();

        assertThat(outcome.assertStatus(1).err())
                .startsWith("shmemrun: ")
                .contains("ulimit " + limit)
                .hasLineCount(1);
    }

    @Test
    void aJobRunsInFourGibibytesOfAddressSpace() {
        Command.bash("ulimit -v 4194304 && exec \"$SHMEMRUN\" -n 2 -J-Xmx256m -cp classes App")
                .in(here.folder())
                .run()
                .assertHealthy();
    }

    @Test
    void aTrimmedRuntimeRunsAJobOrNamesTheModule() throws IOException {
        Path runtime = here.folder().resolve("runtime");
        Command.of(Command.JAVA.resolveSibling("jlink"), "--add-modules", "java.base", "--output", runtime)
                .run()
                .assertStatus(0);
        here.write("App.java", "void main() {}");
        Map<Command, String> refused = Map.of(
                job("--bind-to", "core"), "jdk.unsupported",
                job("--debug", "0:5005"), "jdk.jdwp.agent",
                here.shmemrun("App.java"), "jdk.compiler");

        job("--heap", "100G", "--profile", "profile")
                .env("JAVA_HOME", runtime)
                .env("JSHMEM_AOT", "off")
                .run()
                .assertHealthy();
        refused.forEach((command, module) -> assertThat(
                        command.env("JAVA_HOME", runtime).run().assertStatus(1).err())
                .contains("module " + module)
                .hasLineCount(1));
    }
}
