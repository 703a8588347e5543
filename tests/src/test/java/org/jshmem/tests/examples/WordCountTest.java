package org.jshmem.tests.examples;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jshmem.tests.support.Effort;
import org.jshmem.tests.support.Outcome;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class WordCountTest {
    /** Nine words. The UTF-8 of U+2020 ends in the byte that is a no-break space in Latin-1. */
    private static final String LINE = "café cafe\u0301\tκόσμος\u3000世界\u00A0😀 \u2020\u010A\u2020 שלום\rthe  the\r\n";

    /** Enough for each file to have several pieces, whose ends fall inside words and characters. */
    private static final int LINES = 18_000;

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(ints = {1, 3, 8})
    void filesAreReadAsPeopleSaveThem(int pes) throws IOException {
        String text = LINE.repeat(LINES).stripTrailing();
        List<Path> files = List.of(
                write("plain.txt", text),
                write("empty.txt", ""),
                write("marked.txt", "\uFEFF" + text),
                write("only a mark.txt", "\uFEFF"),
                write("joined.txt", "\uFEFF" + text + "\uFEFF" + text));
        int each = 4 * LINES;

        assertThat(count(pes, files.toArray()))
                .startsWith(2 * each + " café", 2 * each + " the", each + " κόσμος", each + " שלום")
                .contains(each + " 世界", each + " 😀", each + " \u2020\u010A\u2020", 9 * each + " words, 7 distinct");
    }

    @Test
    void aWordMaySpanManyPieces() throws IOException {
        String huge = "é".repeat(1_000_000);
        Path file = write("huge.txt", huge + " " + huge + "x " + huge);

        assertThat(count(3, file)).startsWith("2 " + "é".repeat(60)).contains("3 words, 2 distinct");
    }

    @Test
    void anEmptyFileHasNoWords() throws IOException {
        assertThat(count(3, write("empty.txt", ""))).startsWith("0 words, 0 distinct");
    }

    @Test
    void manyDistinctWordsAreAllKeptApart() throws IOException {
        int distinct = Effort.of(50_000, 1_000_000);
        int repeats = Effort.of(4, 100); // A gigabyte in a full run: each word takes ten bytes.
        Path file = folder.resolve("many.txt");
        try (Writer out = Files.newBufferedWriter(file)) {
            for (long i = 0; i < (long) distinct * repeats; i++) {
                out.write("w" + (10_000_000 + i * 7919 % distinct) + (i % 8 == 0 ? "\n" : " "));
            }
        }

        assertThat(count(3, file))
                .startsWith(repeats + " w10000000")
                .contains(distinct * repeats + " words, " + distinct + " distinct");
    }

    @ParameterizedTest
    @CsvSource({
        "missing, no such file",
        "directory, it is a folder",
        "latin-1, it is not UTF-8",
        "utf-16, it is not UTF-8"
    })
    void aFileThatCannotBeReadIsNamedOnceWithTheCause(String name, String cause) throws IOException {
        Files.createDirectory(folder.resolve("directory"));
        Files.writeString(folder.resolve("latin-1"), "ok ".repeat(100_000) + "café au lait", ISO_8859_1);
        Files.writeString(folder.resolve("utf-16"), "\uFEFFtwo words", UTF_16LE);
        Path bad = folder.resolve(name);

        Outcome outcome = Examples.job(3, "WordCount", write("good.txt", "fine"), bad)
                .run()
                .assertStatus(1);

        assertThat(outcome.err())
                .containsOnlyOnce("Cannot read " + bad)
                .contains(cause)
                .doesNotContain("\tat ");
        assertThat(outcome.out()).isEmpty();
    }

    @Test
    void theProgramStaysShort() throws IOException {
        assertThat(Files.readAllLines(Examples.SOURCES.resolve("WordCount.java")))
                .hasSizeLessThan(40);
    }

    private Path write(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), text);
    }

    private static List<String> count(int pes, Object... files) {
        Outcome outcome = Examples.job(pes, "WordCount", files)
                .limit(Duration.ofMinutes(4))
                .run()
                .assertHealthy();
        return outcome.lines().stream().map(String::strip).toList();
    }
}
