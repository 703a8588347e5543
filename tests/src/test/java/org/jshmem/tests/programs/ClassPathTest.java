package org.jshmem.tests.programs;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.jshmem.launcher.program.LibraryJar;
import org.jshmem.tests.support.Command;
import org.jshmem.tests.support.Outcome;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A program sees what it would under {@code java}, and the library and the Vector API. */
class ClassPathTest {
    private static final String VECTOR_API = "--add-modules=jdk.incubator.vector";

    private static final String SUMS = """
            class Sums {
                void main() {
                    var ones = jdk.incubator.vector.IntVector.broadcast(jdk.incubator.vector.IntVector.SPECIES_128, 1);
                    IO.println(ones.reduceLanes(jdk.incubator.vector.VectorOperators.ADD));
                }
            }
            """;

    private final Workspace here;

    ClassPathTest(@TempDir Path folder) {
        here = new Workspace(folder);
    }

    @Test
    void aSpringBootJarLogsThroughItsOwnProviderAndChoosesItsStatus() {
        Path jar = Command.ROOT.resolve("tests/spring-boot/target/app-boot.jar");
        String quick = "-XX:TieredStopAtLevel=1";

        Outcome plain = Command.of(Command.JAVA, quick, "-jar", jar).run();
        Outcome job = Command.shmemrun("-n", 2, "-J" + quick, jar).run();

        assertThat(plain.assertStatus(75).lines())
                .filteredOn(line -> line.matches(".* INFO .*: 1 PEs answered"))
                .hasSize(1);
        assertThat(job.assertStatus(75).lines())
                .filteredOn(line -> line.matches(".* INFO .*: 2 PEs answered"))
                .hasSize(2);
    }

    @Test
    void noResourceOrDependencyOfOursShows() throws IOException {
        here.compile("classes", """
                class App {
                    void main() throws Exception {
                        for (String name : "META-INF/MANIFEST.MF module-info.class org/slf4j/Logger.class jnr/ffi/Runtime.class".split(" ")) {
                            for (var url : java.util.Collections.list(ClassLoader.getSystemResources(name))) {
                                if (!url.getProtocol().equals("jrt")) IO.println(url);
                            }
                        }
                    }
                }
                """);
        here.jar("App.jar", "classes", "Main-Class: App");

        for (String caches : List.of("on", "off")) {
            assertThat(here.bothWays(Map.of("JSHMEM_AOT", caches), List.of(), "App.jar")
                            .lines())
                    .singleElement()
                    .asString()
                    .endsWith("App.jar!/META-INF/MANIFEST.MF");
        }
    }

    @Test
    void aProgramsOwnLoaderFindsItsOwnSlf4j() throws IOException {
        Files.copy(Path.of(Workspace.SLF4J), here.folder().resolve("own.jar"));
        here.compile("classes", """
                class App {
                    void main() throws Exception {
                        var loader = new java.net.URLClassLoader(new java.net.URL[] {new java.io.File("own.jar").toURI().toURL()});
                        IO.println(loader.loadClass("org.slf4j.Logger").getClassLoader() == loader);
                    }
                }
                """);

        assertThat(here.bothWays("-cp classes App").assertHealthy().lines()).containsExactly("true");
    }

    @Test
    void theVectorApiIsThereForAJarThatIsLoadedByName() throws IOException {
        here.compile("plugin", SUMS + "class Plugin { static { new Sums().main(); } }", VECTOR_API);
        here.jar("plugin.jar", "plugin");
        here.compile("classes", "class App { void main(String[] args) throws Exception { Class.forName(args[0]); } }");
        here.jar("App.jar", "classes", "Main-Class: App", "Class-Path: plugin.jar");

        assertThat(here.shmemrun("App.jar", "Plugin").run().assertHealthy().lines())
                .containsExactly("4");
    }

    @Test
    void theVectorApiNeedsNoFlagAndIsNotLoadedForANeighbourThatDoesWithout() throws IOException {
        here.compile("classes", SUMS + "class Plain { void main() {} }", VECTOR_API);
        here.jar("App.jar", "classes", "Main-Class: Sums");
        here.write("source/Sums.java", SUMS);

        for (List<String> program :
                List.of(List.of("App.jar"), List.of("-cp", "classes", "Sums"), List.of("source/Sums.java"))) {
            assertThat(Command.shmemrun("-n", 2, program)
                            .in(here.folder())
                            .run()
                            .assertHealthy()
                            .lines())
                    .containsExactly("4", "4");
        }
        assertThat(here.shmemrun("--verbose", "-cp", "App.jar", "Plain")
                        .run()
                        .assertStatus(0)
                        .err())
                .contains("PE 0 runs")
                .doesNotContain("vector");
    }

    @Test
    void theVectorApiIsThereForAProgramThatIsTooLargeToScan() throws IOException {
        StringBuilder chain = new StringBuilder(SUMS.replace("Sums", "Part100"));
        for (int i = 0; i < 100; i++) {
            chain.append("class Part%d { void main() { new Part%d().main(); } }".formatted(i, i + 1));
        }
        here.compile("classes", chain.toString(), VECTOR_API);

        assertThat(here.shmemrun("-cp", "classes", "Part0")
                        .run()
                        .assertHealthy()
                        .lines())
                .containsExactly("4");
    }

    @Test
    void theCommandAndTheJavaApiGiveAPeTheSameLibrary() throws IOException {
        Path written = here.folder().resolve("library.jar");
        try (OutputStream out = Files.newOutputStream(written)) {
            LibraryJar.writeTo(out);
        }

        assertThat(namesIn(Command.ROOT.resolve("shm-launcher/target/lib/pe/library.jar")))
                .contains("org/jshmem/Shmem.class")
                .isEqualTo(namesIn(written));
    }

    private static List<String> namesIn(Path jar) throws IOException {
        try (ZipFile zip = new ZipFile(jar.toFile())) {
            return zip.stream().map(ZipEntry::getName).sorted().toList();
        }
    }
}
