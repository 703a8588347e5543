package org.jshmem.internal.lines;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Objects;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/**
 * An open file of UTF-8 lines. What follows the skipped lines is cut into shares of equal bytes, and a line belongs to
 * the share that holds its first byte. So members find their lines without talking to each other.
 */
final class TextFile implements Closeable {
    static final int MOST_LINE_BYTES = 1 << 30;

    /** Large enough to make a system call's cost small, and small enough to stay in the second-level cache. */
    static final int BUFFER_BYTES = 64 << 10;

    final Path path;

    /** The size on which the members agreed. What is appended later is not read. */
    final long size;

    final int bufferBytes;
    final int mostLineBytes;

    /** The offset of the first line, after any byte-order mark. */
    final long firstLine;

    /** The offset of the first line that is not skipped. */
    final long firstKept;

    private final FileChannel channel;

    /** Takes the channel over, and closes it if this fails. */
    TextFile(Path path, FileChannel channel, long size, int skip, int bufferBytes, int mostLineBytes)
            throws IOException {
        this.path = path;
        this.channel = channel;
        this.size = size;
        this.bufferBytes = bufferBytes;
        this.mostLineBytes = mostLineBytes;
        try {
            if (size == 0 && read(0, ByteBuffer.allocate(1)) > 0) {
                throw new IOException("its size is given as 0, but it is not empty; copy it to an ordinary file");
            }
            firstLine = startsWithMark() ? 3 : 0;
            LineReader header = new LineReader(this, firstLine);
            for (int line = 0; line < skip && header.offset() < size; line++) {
                header.skipLine(size);
            }
            firstKept = header.offset();
        } catch (IOException e) {
            channel.close();
            throw new IOException(describe(e), e);
        }
    }

    /** Returns one member's lines. Closing the stream closes this file. */
    Stream<String> share(int member, int members) {
        // Member 0 also decodes the skipped lines. They may hold the only sign that the file is UTF-16.
        long from = member == 0 ? firstLine : shareStart(member, members);
        return StreamSupport.stream(new LineSpliterator(this, from, shareStart(member + 1, members)), false)
                .onClose(this::closeUnchecked);
    }

    /** Reads exactly that many bytes. The threads of a parallel stream call it at once. */
    void read(long offset, byte[] into, int at, int count) throws IOException {
        for (int done = 0; done < count; ) {
            // The JDK reads through a native buffer as large as the request, and keeps that buffer.
            int got = read(offset + done, ByteBuffer.wrap(into, at + done, Math.min(count - done, BUFFER_BYTES)));
            if (got < 0) {
                throw new IOException("it ends after " + (offset + done) + " of its " + size
                        + " bytes; do not change a file while it is being read");
            }
            done += got;
        }
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }

    /** Returns the message for an error in reading. Some exceptions give their cause by their class alone. */
    String describe(IOException error) {
        return path + ": " + Objects.requireNonNullElse(error.getMessage(), error.toString());
    }

    /** A pending interrupt is put aside, since it would close the channel. */
    private int read(long offset, ByteBuffer into) throws IOException {
        boolean interrupted = Thread.interrupted();
        try {
            return channel.read(into, offset);
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private long shareStart(int member, int members) {
        long bytes = size - firstKept;
        return firstKept + bytes / members * member + Math.min(member, bytes % members);
    }

    private boolean startsWithMark() throws IOException {
        byte[] start = new byte[3];
        read(0, start, 0, (int) Math.min(size, start.length));
        return start[0] == (byte) 0xEF && start[1] == (byte) 0xBB && start[2] == (byte) 0xBF;
    }

    private void closeUnchecked() {
        try {
            close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
