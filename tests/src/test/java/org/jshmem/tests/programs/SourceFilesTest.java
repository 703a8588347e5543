package org.jshmem.tests.programs;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jshmem.tests.support.Outcome;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Source files compile and run as under {@code java App.java}. */
class SourceFilesTest {
    private final Workspace here;

    SourceFilesTest(@TempDir Path folder) {
        here = new Workspace(folder);
    }

    @Test
    void theCompilerGetsTheClassPathAndTheModulesHoweverTheyAreGiven() throws IOException {
        String descriptor = here.write("sources/module-info.java", "module units { exports units; }")
                .toString();
        here.compile(
                "my mods/units", "package units; public class Units { public static int answer = 42; }", descriptor);
        here.write("App.java", "void main() { IO.println(units.Units.answer); }");
        here.write(
                "options",
                "# --module-path wrong\r\n--module-path \"my \\\r\n   mods\" # a comment\r\n--add-modules units,ALL-DEFAULT\r\n");

        for (Outcome outcome : List.of(
                here.bothWays(Map.of("CLASSPATH", "my mods/units"), List.of(), "App.java"),
                here.bothWays(Map.of(), List.of("-p", "my mods", "--add-modules=units"), "App.java"),
                here.bothWays(Map.of("JDK_JAVA_OPTIONS", "@options"), List.of(), "App.java"))) {
            assertThat(outcome.assertStatus(0).lines()).containsExactly("42");
        }
    }

    @Test
    void theClassWithTheFilesNameRunsIfTheFirstHasNoMainThatCouldRun() throws IOException {
        here.write("App.java", """
                class First { private static void main() { IO.println(1); } }
                class App { void main() { IO.println(System.getProperty("jdk.launcher.sourcefile").endsWith("App.java")); } }
                """);

        assertThat(here.bothWays("App.java").assertHealthy().lines()).containsExactly("true");
    }

    @Test
    void aSiblingThatIsLoadedByNameIsCompiledAndABrokenOneThatIsNotDoesNoHarm() throws IOException {
        here.write("Plugin.java", "class Plugin { static { IO.println(\"loaded\"); } }");
        here.write("Broken.java", "class Broken { int x = \"text\"; }");
        here.write("App.java", "void main() throws Exception { IO.println(\"Broken\"); Class.forName(\"Plugin\"); }");

        assertThat(here.bothWays("App.java").assertHealthy().lines()).containsExactly("Broken", "loaded");
    }

    @Test
    void aScriptRunsWithTheSourceOption() throws IOException {
        here.write(
                "script",
                "#!/usr/bin/env java --source 21\nclass S { public static void main(String[] a) { System.out.println(21); } }");

        assertThat(here.bothWays(Map.of(), List.of("--source", "21"), "script")
                        .assertHealthy()
                        .lines())
                .containsExactly("21");
    }

    @Test
    void theFileIsReadInTheJvmsEncodingAndMayStartWithAByteOrderMark() throws IOException {
        String source = "void main() {\r\n    IO.println((int) 'é');\r\n}\r\n";
        Files.writeString(here.folder().resolve("Latin.java"), source, StandardCharsets.ISO_8859_1);
        here.write("Marked.java", "\uFEFF" + source);

        assertThat(here.bothWays(Map.of(), List.of("-Dfile.encoding=ISO-8859-1"), "Latin.java")
                        .lines())
                .containsExactly("233");
        assertThat(here.shmemrun("Marked.java").run().assertHealthy().lines()).containsExactly("233");
    }

    @Test
    void aModularProgramMayRequireTheLibrary() throws IOException {
        here.write("module-info.java", "module app { requires org.jshmem; }");
        here.write("app/Main.java", """
                package app;

                class Main {
                    void main() {
                        try (var shmem = org.jshmem.Shmem.init()) {
                            IO.println(shmem.nPes());
                        }
                    }
                }
                """);

        assertThat(here.shmemrun("app/Main.java").run().assertHealthy().lines()).containsExactly("1");
    }
}
