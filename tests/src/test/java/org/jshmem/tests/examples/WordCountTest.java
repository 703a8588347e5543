package org.jshmem.tests.examples;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.Writer;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jshmem.tests.support.Effort;
import org.jshmem.tests.support.Outcome;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class WordCountTest {
    /** Nine words. The UTF-16 of U+2020 and U+010A holds the bytes of a space and a line feed. */
    private static final String LINE = "café cafe\u0301\tκόσμος\u3000世界\u00A0😀 \u2020\u010A\u2020 שלום\rthe  the\r\n";

    /** Enough for each file to have several pieces, whose ends fall inside words and characters. */
    private static final int LINES = 6000;

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(ints = {1, 3, 8})
    void filesAreReadAsPeopleSaveThem(int pes) throws IOException {
        String text = LINE.repeat(LINES).stripTrailing();
        List<Path> files = new ArrayList<>(List.of(write("plain.txt", text), write("empty.txt", "")));
        for (String charset : List.of("UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE")) {
            files.add(Files.writeString(folder.resolve(charset), "\uFEFF" + text, Charset.forName(charset)));
            files.add(Files.writeString(folder.resolve("empty " + charset), "\uFEFF", Charset.forName(charset)));
        }
        int each = 6 * LINES;

        assertThat(count(pes, files.toArray()))
                .startsWith(2 * each + " café", 2 * each + " the", each + " κόσμος", each + " שלום")
                .contains(each + " 世界", each + " 😀", each + " \u2020\u010A\u2020", 9 * each + " words, 7 distinct");
    }

    @Test
    void aWordMaySpanManyPieces() throws IOException {
        String huge = "é".repeat(1_000_000);
        Path file = write("huge.txt", huge + " " + huge + "x " + huge);

        assertThat(count(3, file)).startsWith("2 " + "é".repeat(60) + "...").contains("3 words, 2 distinct");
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
        "missing, there is no such file",
        "directory, it is a directory",
        "latin-1, byte 300003 is not UTF-8",
        "unmarked, UTF-16 with no byte-order mark"
    })
    void aFileThatCannotBeReadIsNamedOnceWithTheCause(String name, String cause) throws IOException {
        Files.createDirectory(folder.resolve("directory"));
        Files.writeString(folder.resolve("latin-1"), "ok ".repeat(100_000) + "café au lait", ISO_8859_1);
        Files.writeString(folder.resolve("unmarked"), "two words", UTF_16LE);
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

    private Path write(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), text);
    }

    private static List<String> count(int pes, Object... files) {
        Outcome outcome = Examples.job(pes, "WordCount", files)
                .limit(Duration.ofMinutes(4))
                .run()
                .assertHealthy();
        assertThat(outcome.out()).contains(" MB/s", "Equal to the sequential count");
        return outcome.lines().stream().map(String::strip).toList();
    }
}
