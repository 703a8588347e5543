package org.jshmem.tests.programs;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jshmem.launcher.Job;
import org.jshmem.launcher.JobBuilder;
import org.jshmem.launcher.Program;
import org.jshmem.tests.support.Outcome;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Main methods and manifests: each program runs by {@code java} and by {@code shmemrun}, with one result. */
class AsJavaDoesTest {
    private final Workspace here;

    AsJavaDoesTest(@TempDir Path folder) {
        here = new Workspace(folder);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            0 | class App { public static void main(String[] a) { IO.println(1); } private static void draw(Gone g) {} }
            0 | class App { void main() { IO.println(1); } static void main(String[] a) { IO.println(2); } }
            0 | class App { void main() { IO.println(1); } static int main(String[] a) { return 2; } }
            0 | class App extends B { static void main() { IO.println(1); } } class B { void main(String[] a) { IO.println(2); } }
            0 | class App extends B { static { IO.println(1); } } class B { public static void main(String[] a) { IO.println(2); } }
            0 | class App implements I {} interface I { default void main() { IO.println(1); } }
            0 | interface App { static void main() { IO.println(1); } }
            1 | class App implements I {} interface I { static void main() { IO.println(1); } }
            1 | class App { private static void main() { IO.println(1); } }
            1 | abstract class App { void main() { IO.println(1); } }
            """)
    void theMainMethodIsTheOneThatJavaChooses(int status, String source) throws IOException {
        here.compile("classes", source + " class Gone {}");
        Files.delete(here.folder().resolve("classes/Gone.class"));

        Outcome outcome = here.bothWays("-cp classes App").assertStatus(status);

        assertThat(outcome.err()).hasLineCount(status);
    }

    @ParameterizedTest
    @CsvSource({"System.exit(75), 75", "System.exit(0), 0", "IO.println(e), 1"})
    void aHandlerOfUncaughtExceptionsChoosesTheStatus(String action, int status) throws IOException {
        here.compile("classes", """
                class App {
                    void main() {
                        Thread.setDefaultUncaughtExceptionHandler((t, e) -> %s);
                        throw new IllegalStateException("not ready");
                    }
                }
                """.formatted(action));

        here.bothWays("-cp classes App").assertStatus(status);
    }

    @Test
    void theClassPathMayComeFromTheVariableAnOptionOrTheWorkingFolder() throws IOException {
        here.compile("classes", "class App { void main() { IO.println(1); } }");
        here.compile(".", "class App { void main() { IO.println(2); } }");
        here.write("options", "-cp classes");

        assertThat(here.bothWays(Map.of("CLASSPATH", "classes"), List.of(), "App")
                        .lines())
                .containsExactly("1");
        assertThat(here.bothWays(Map.of(), List.of("@options"), "App").lines()).containsExactly("1");
        assertThat(here.bothWays("App").lines()).containsExactly("2");
    }

    @Test
    void aLauncherAgentRunsFirstWithTheAbilitiesThatTheManifestAsksFor() throws IOException {
        here.compile("classes", """
                public class App {
                    public static void agentmain(String options, java.lang.instrument.Instrumentation tool) {
                        IO.println("[" + options + "] " + tool.isRetransformClassesSupported() + " " + tool.isRedefineClassesSupported());
                    }

                    public static void main(String[] args) {
                        IO.println("main");
                    }
                }
                """);
        here.jar("App.jar", "classes", "Main-Class: App", "Launcher-Agent-Class: App", "Can-Retransform-Classes: true");
        here.jar("Lost.jar", "classes", "Main-Class: App", "Launcher-Agent-Class: Lost");

        assertThat(here.bothWays("App.jar").assertHealthy().lines()).containsExactly("[] true false", "main");
        assertThat(here.bothWays("Lost.jar").assertStatus(1).err())
                .contains("Launcher-Agent-Class, Lost")
                .hasLineCount(1);
    }

    @Test
    void packagesThatAManifestOpensInVainArePassedOver() throws IOException {
        here.compile("classes", """
                class App {
                    void main() {
                        IO.println(Object.class.getModule().isOpen("java.util", App.class.getModule()));
                    }
                }
                """);
        here.jar(
                "App.jar",
                "classes",
                "Main-Class: App",
                "Add-Opens: nonsense java.base/gone gone/gone java.base/java.util");

        assertThat(here.bothWays("App.jar").assertHealthy().lines()).containsExactly("true");
    }

    @Test
    void aClassPathTooLongForACommandLineWorksThroughTheJavaApi() throws IOException, InterruptedException {
        String odd = "a \"quoted\\ #folder";
        here.compile(odd, "class App { void main() { IO.println(System.getProperty(\"long\").length()); } }");
        String padding = (here.folder().resolve("absent".repeat(20)) + ":").repeat(1500);
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        JobBuilder builder = Job.builder(
                        Program.mainClass(padding + here.folder().resolve(odd), "App"))
                .pes(2)
                .jvmOptions("-Dlong=" + "x".repeat(200_000))
                .output(output);

        try (Job job = builder.start()) {
            assertThat(job.waitFor().status()).isZero();
        }
        assertThat(output.toString(StandardCharsets.UTF_8)).isEqualTo("200000\n200000\n");
    }
}
