package org.jshmem.tests.conformance;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.jshmem.tests.conformance.Refusals.illegal;
import static org.jshmem.tests.conformance.Refusals.refused;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.jshmem.CollectiveMismatchException;
import org.jshmem.Shmem;
import org.jshmem.Team;
import org.junit.jupiter.api.io.TempDir;

/** {@code lines}. In {@code shm-api}, {@code TextFileTest} tries every kind of boundary between shares. */
abstract class LinesChapter {
    @TempDir
    Path folder;

    @OnEveryJob
    void eachLineGoesToOneMemberInRunsOfAboutEqualBytes(Shmem shmem) throws IOException {
        Team team = Pes.reversed(shmem);
        SplittableRandom random = new SplittableRandom(1);
        for (int count : new int[] {0, 2, 10_000}) {
            StringBuilder text = new StringBuilder();
            for (int line = 0; line < count; line++) {
                text.append(line).append("é世".repeat(random.nextInt(20)));
                text.append(List.of("\n", "\r\n", "\r").get(random.nextInt(3)));
            }
            Path file = write(team, ("\uFEFF" + text).getBytes(UTF_8));

            List<String> mine = read(team, file, 1);

            assertEquals(text.toString().lines().skip(1).toList(), team.collect(String.class, mine));
            assertThat(mine.size()).isBetween(count / team.nPes() * 9 / 10 - 1, count / team.nPes() * 11 / 10 + 1);
        }
    }

    @OnEveryJob
    void bytesThatAreNotUtf8FailTheMemberThatReadsThem(Shmem shmem) throws IOException {
        Team team = Pes.reversed(shmem);
        Path file = write(team, ("plain\n".repeat(10 * team.nPes() - 1) + "caffè\n").getBytes(ISO_8859_1));

        if (team.myPe() == team.nPes() - 1) {
            assertThatThrownBy(() -> read(team, file, 0))
                    .isInstanceOf(UncheckedIOException.class)
                    .hasMessageContainingAll(file.toString(), "not UTF-8");
        } else {
            assertThat(read(team, file, 0)).hasSize(10);
        }
        team.sync();
    }

    @OnEveryJob
    void aFileThatCannotBeSharedOutIsRefusedOnAll(Shmem shmem) throws IOException {
        Team team = Pes.reversed(shmem);
        Path file = write(team, "one".getBytes(UTF_8));

        assertThatThrownBy(() -> read(team, folder.resolve("missing"), 0)).isInstanceOf(NoSuchFileException.class);
        assertThatIOException().isThrownBy(() -> read(team, folder, 0)).withMessageContaining("regular file");
        assertThatIOException().isThrownBy(() -> read(team, Path.of("/dev/stdin"), 0));
        illegal(() -> read(team, file, team.myPe() == 0 ? -1 : 0), "lines: skip is -1");

        assertEquals(List.of("one"), team.collect(String.class, read(team, file, 0)));
    }

    @WithPeers
    void differentSkipsAreAMismatch(Shmem shmem) throws IOException {
        Team team = Pes.reversed(shmem);
        Path file = write(team, new byte[0]);

        refused(
                CollectiveMismatchException.class,
                () -> read(team, file, shmem.myPe() == 1 ? 1 : 0),
                "PE 1: lines\\(.*text, skip 1\\)");
    }

    private Path write(Team team, byte[] content) throws IOException {
        Path file = folder.resolve("text");
        team.write(file, team.myPe() == 0 ? content : new byte[0]);
        return file;
    }

    private static List<String> read(Team team, Path file, int skip) throws IOException {
        try (Stream<String> lines = team.lines(file, skip)) {
            return lines.toList();
        }
    }
}
