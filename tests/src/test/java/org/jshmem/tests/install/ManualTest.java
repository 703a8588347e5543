package org.jshmem.tests.install;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jshmem.tests.support.Command;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs every Java block of the README and the tutorial, and each block of the other pages that has a main method. */
class ManualTest {
    private static final Pattern BLOCK = Pattern.compile("(?ms)^ *```java\\R(.*?)^ *```");
    private static final List<String> ONLY_PROGRAMS = List.of("README.md", "tutorial.md");
    private static final String OPENBLAS = "libopenblas.so.0";

    @ParameterizedTest
    @MethodSource("programs")
    void aProgramOfTheManualRunsAsPrinted(String source, @TempDir Path folder) throws IOException {
        assumeTrue(!source.contains(OPENBLAS) || hasOpenBlas(), "OpenBLAS is not installed");
        Path file = Files.writeString(folder.resolve("App.java"), source);

        Command.shmemrun("-n", 4, "-ea", file).in(folder).run().assertHealthy();
    }

    static List<Named<String>> programs() throws IOException {
        List<Named<String>> programs = new ArrayList<>();
        try (Stream<Path> top = Files.list(Command.ROOT);
                Stream<Path> docs = Files.list(Command.ROOT.resolve("docs"))) {
            for (Path page : Stream.concat(top, docs)
                    .filter(p -> p.toString().endsWith(".md"))
                    .sorted()
                    .toList()) {
                programs.addAll(programsOf(page));
            }
        }
        return programs;
    }

    private static boolean hasOpenBlas() {
        return Command.of("/sbin/ldconfig", "-p").run().out().contains(OPENBLAS);
    }

    private static List<Named<String>> programsOf(Path page) throws IOException {
        String name = page.getFileName().toString();
        String text = Files.readString(page);
        List<Named<String>> programs = new ArrayList<>();
        for (Matcher block = BLOCK.matcher(text); block.find(); ) {
            if (ONLY_PROGRAMS.contains(name) || block.group(1).contains("void main(")) {
                long line = text.substring(0, block.start(1)).lines().count();
                programs.add(Named.of(name + ":" + line, block.group(1)));
            }
        }
        if (ONLY_PROGRAMS.contains(name)) {
            assertThat(programs).as("the programs of %s", name).isNotEmpty();
        }
        return programs;
    }
}
