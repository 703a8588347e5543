package org.jshmem.internal.lines;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TextFileTest {
    private static final String[] PIECES = {
        "\n",
        "\r",
        "\r\n",
        "\n\n",
        "a",
        "\t",
        "\u000B",
        "é",
        "世",
        "😀",
        "\uFEFF",
        "\uFFFD",
        "\u0085",
        "\u2028",
        "a long run of text"
    };

    @TempDir
    Path folder;

    /** Some teams have a member for each byte, so a share ends inside every character and every CR LF. */
    @Test
    void theSharesAreTheLinesOfFilesLinesAtEveryBoundary() throws IOException {
        SplittableRandom random = new SplittableRandom(26);
        for (int round = 0; round < 400; round++) {
            StringBuilder text = new StringBuilder();
            random.ints(random.nextInt(25), 0, PIECES.length).forEach(piece -> text.append(PIECES[piece]));
            boolean marked = random.nextBoolean() || text.indexOf("\uFEFF") == 0;
            int skip = random.nextInt(4);
            List<String> expected;
            try (Stream<String> lines = Files.lines(Files.writeString(folder.resolve("clean"), text))) {
                expected = lines.skip(skip).toList();
            }
            Path file = Files.writeString(folder.resolve("saved"), (marked ? "\uFEFF" : "") + text);

            for (int members : new int[] {1, 2, 3, 8, (int) Files.size(file) + 1}) {
                int bufferBytes = 1 + random.nextInt(40);
                List<String> all = new ArrayList<>();
                try (TextFile open =
                        new TextFile(file, FileChannel.open(file), Files.size(file), skip, bufferBytes, 1000)) {
                    for (int member = 0; member < members; member++) {
                        Stream<String> share = open.share(member, members);
                        all.addAll((round % 8 == 0 ? share.parallel() : share).toList());
                    }
                }

                assertThat(all).as("round %d, %d members", round, members).isEqualTo(expected);
            }
        }
    }

    @Test
    void theSharesOfWhatIsNotSkippedAreEqual() throws IOException {
        Path file = Files.writeString(folder.resolve("even"), "h".repeat(900) + "\n" + "line\n".repeat(300));
        for (int member = 0; member < 3; member++) {
            assertThat(lines(file, 1, member, 3)).hasSize(100);
        }
    }

    @Test
    void aLineMayBeAsLongAsTheLimitAndNoLonger() throws IOException {
        String longest = "x".repeat(1000);

        assertThat(lines(Files.writeString(folder.resolve("fits"), longest + "\r\n" + longest), 0, 0, 1))
                .containsExactly(longest, longest);
        Path file = Files.writeString(folder.resolve("too long"), "a\n" + longest + "x");
        fails(() -> lines(file, 0, 0, 1), file + ": the line at byte 2 has more than 1000 bytes");
    }

    @Test
    void bytesThatAreNotUtf8FailOnlyTheMemberThatReadsThem() throws IOException {
        Path latin = Files.writeString(folder.resolve("latin"), "plain\ncafé\n", ISO_8859_1);
        Path wide = Files.writeString(folder.resolve("wide"), "\uFEFFheader\nrow\n", UTF_16LE);

        assertThat(lines(latin, 0, 0, 2)).containsExactly("plain");
        fails(() -> lines(latin, 0, 1, 2), latin + ": it is not UTF-8, in the line at byte 6");
        fails(() -> lines(wide, 1, 0, 2), wide + ": it is not UTF-8");
    }

    @Test
    void aFileThatShrinksIsAnErrorAndOneThatGrowsEndsWhereItDid() throws IOException {
        Path file = Files.writeString(folder.resolve("changing"), "one\ntwo\n");
        try (Stream<String> grown = new TextFile(file, FileChannel.open(file), 4, 0, 64, 1000).share(0, 1);
                Stream<String> shrunk = new TextFile(file, FileChannel.open(file), 12, 0, 64, 1000).share(0, 1)) {
            assertThat(grown.toList()).containsExactly("one");
            fails(shrunk::toList, file + ": it ends after 8 of its 12 bytes");
        }
    }

    @Test
    void aFileThatHidesItsSizeIsNotTakenAsEmpty() {
        assertThatIOException()
                .isThrownBy(() -> lines(Path.of("/proc/self/status"), 0, 0, 1))
                .withMessageContaining("not empty");
    }

    @Test
    void aPendingInterruptStaysAndStopsNothing() throws IOException {
        Path file = Files.writeString(folder.resolve("one"), "one");
        TextFile open = new TextFile(file, FileChannel.open(file), 3, 0, 64, 1000);
        Thread.currentThread().interrupt();

        try (Stream<String> share = open.share(0, 1)) {
            assertThat(share.toList()).containsExactly("one");
        } finally {
            assertThat(Thread.interrupted()).isTrue();
        }
    }

    private static void fails(ThrowingCallable reading, String message) {
        assertThatExceptionOfType(UncheckedIOException.class)
                .isThrownBy(reading)
                .withMessageStartingWith(message);
    }

    private static List<String> lines(Path file, int skip, int member, int members) throws IOException {
        try (Stream<String> share =
                new TextFile(file, FileChannel.open(file), Files.size(file), skip, 64, 1000).share(member, members)) {
            return share.toList();
        }
    }
}
