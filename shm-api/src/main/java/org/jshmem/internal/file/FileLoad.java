package org.jshmem.internal.file;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Objects;
import org.jshmem.internal.memory.Region;
import org.jshmem.internal.team.CollectiveKind;
import org.jshmem.internal.team.TeamState;
import org.jspecify.annotations.Nullable;

/** One {@code load}. No member reads an element until all have opened the same file and accepted its header. */
public final class FileLoad extends FileCollective {
    private @Nullable FileChannel channel;
    private int headerBytes;

    private FileLoad(TeamState team, @Nullable Path file, @Nullable Region part) {
        super(team, file, part, null);
    }

    public static void load(TeamState team, @Nullable Path file, @Nullable Region part) throws IOException {
        new FileLoad(team, file, part).run(CollectiveKind.LOAD);
    }

    @Override
    void transfer(Path file, MemorySegment part) {
        try {
            String version = step(() -> team.me == 0 ? versionOf(file) : "");
            step(() -> open(file));
            // Another job may save to this name meanwhile, and the members would then mix two files.
            step(() -> team.me == 0 ? checkUnchanged(file, version) : "");
            step(() -> read(part));
        } finally {
            close();
        }
    }

    /** Refuses a pipe before it is opened, which could wait for ever. */
    private static String versionOf(Path file) throws IOException {
        BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
        if (!attributes.isRegularFile()) {
            throw new IOException("it is a folder, a device or a pipe, and only a regular file can be loaded");
        }
        return attributes.fileKey() + " " + attributes.lastModifiedTime();
    }

    private static String checkUnchanged(Path file, String version) throws IOException {
        if (!versionOf(file).equals(version)) {
            throw new IOException("it changed while the members opened it: load it again");
        }
        return "";
    }

    private String open(Path file) throws IOException {
        FileChannel opened = FileChannel.open(file);
        channel = opened;
        NpyHeader header = NpyHeader.parse(Channels.newInputStream(opened).readNBytes(NpyHeader.MOST_BYTES));
        String type = numpyType(element());
        if (!header.type().equals(type)) {
            throw new IOException("its type is " + header.type() + ", but the parts hold " + element() + ", which is "
                    + type + ": load it into arrays of its own type, or convert it with astype('<" + type + "')");
        }
        long count = totalBytes >> element().shift;
        if (header.count() != count) {
            throw new IOException("it has " + header.count() + " elements, but the parts' lengths add up to " + count
                    + ": pass slices that add up to the file's length");
        }
        headerBytes = header.bytes();
        long size = opened.size();
        if (size != headerBytes + totalBytes) {
            throw new IOException((size < headerBytes + totalBytes ? "it is cut short" : "more follows its array")
                    + ": it has " + size + " bytes, but its header describes " + (headerBytes + totalBytes));
        }
        return "";
    }

    private String read(MemorySegment part) throws IOException {
        for (long done = 0; done < part.byteSize(); ) {
            int count = Objects.requireNonNull(channel).read(chunk(part, done), headerBytes + bytesBefore + done);
            if (count < 0) {
                throw new IOException("it was cut short while it was being read");
            }
            done += count;
        }
        return "";
    }

    private void close() {
        try {
            if (channel != null) {
                channel.close();
            }
        } catch (IOException e) {
            // Nothing was written, so nothing is lost; and the other members have already returned.
        }
    }
}
