package org.jshmem.internal.file;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Objects;
import org.jshmem.internal.memory.Region;
import org.jshmem.internal.team.CollectiveKind;
import org.jshmem.internal.team.TeamState;
import org.jspecify.annotations.Nullable;

/** One {@code write} or {@code save}. Member 0 makes a {@link Draft}, all fill it at once, and member 0 commits it. */
public final class FileWrite extends FileCollective {
    /** On member 0 only. */
    private @Nullable Draft draft;

    private FileWrite(TeamState team, @Nullable Path file, @Nullable Region array, byte @Nullable [] bytes) {
        super(team, file, array, bytes);
    }

    public static void write(TeamState team, @Nullable Path file, byte @Nullable [] mine) throws IOException {
        new FileWrite(team, file, null, mine).run(CollectiveKind.WRITE);
    }

    public static void save(TeamState team, @Nullable Path file, @Nullable Region part) throws IOException {
        new FileWrite(team, file, part, null).run(CollectiveKind.SAVE);
    }

    @Override
    void transfer(Path file, MemorySegment part) {
        try {
            String name = step(() -> team.me == 0 ? createDraft(file) : "");
            step(() -> writePart(Draft.followLinks(file).resolveSibling(name), part));
            step(() -> team.me == 0 ? commit() : "");
        } finally {
            if (draft != null) {
                draft.close();
            }
        }
    }

    private String createDraft(Path file) throws IOException {
        draft = Draft.create(file);
        return draft.name();
    }

    private String writePart(Path path, MemorySegment part) throws IOException {
        byte[] header = round.kind() == CollectiveKind.SAVE
                ? NpyHeader.format(numpyType(element()), totalBytes >> element().shift)
                : new byte[0];
        try (FileChannel channel = FileChannel.open(path, StandardOpenOption.WRITE)) {
            if (team.me == 0) {
                writeAt(channel, 0, MemorySegment.ofArray(header));
            }
            writeAt(channel, header.length + bytesBefore, part);
            // Each member forces its own bytes: a network file system reports a full disk only here, to the writer.
            channel.force(true);
        }
        return "";
    }

    private String commit() throws IOException {
        Objects.requireNonNull(draft).commit();
        return "";
    }

    private static void writeAt(FileChannel channel, long start, MemorySegment bytes) throws IOException {
        for (long done = 0; done < bytes.byteSize(); ) {
            done += channel.write(chunk(bytes, done), start + done);
        }
    }
}
