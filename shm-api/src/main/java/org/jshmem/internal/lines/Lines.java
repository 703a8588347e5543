package org.jshmem.internal.lines;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Objects;
import java.util.stream.Stream;
import org.jshmem.internal.file.FileOpen;
import org.jshmem.internal.team.CollectiveKind;
import org.jshmem.internal.team.TeamState;
import org.jspecify.annotations.Nullable;

/** One {@code lines}. The collective ends once all have the file open; each member then reads on its own. */
public final class Lines {
    private Lines() {}

    public static Stream<String> open(TeamState team, @Nullable Path file, int skip) throws IOException {
        FileOpen.Opened opened =
                FileOpen.open(team, CollectiveKind.LINES, file, ", skip " + skip, () -> checkSkip(skip));
        return new TextFile(
                        Objects.requireNonNull(file),
                        opened.channel(),
                        opened.size(),
                        skip,
                        TextFile.BUFFER_BYTES,
                        TextFile.MOST_LINE_BYTES)
                .share(team.me, team.size);
    }

    private static void checkSkip(int skip) {
        if (skip < 0) {
            throw new IllegalArgumentException("lines: skip is " + skip + ", but it counts lines; pass 0 to skip none");
        }
    }
}
