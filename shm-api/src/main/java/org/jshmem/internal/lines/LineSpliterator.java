package org.jshmem.internal.lines;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Spliterator;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The lines that start in a range of a file's bytes. A parallel stream cuts the range further. */
final class LineSpliterator implements Spliterator<String> {
    private final TextFile file;
    private final long to;
    private long from;

    /** Null until the first line is asked for. */
    private @Nullable LineReader reader;

    LineSpliterator(TextFile file, long from, long to) {
        this.file = file;
        this.from = from;
        this.to = to;
    }

    @Override
    public boolean tryAdvance(Consumer<? super String> action) {
        String line = next();
        if (line != null) {
            action.accept(line);
        }
        return line != null;
    }

    @Override
    public void forEachRemaining(Consumer<? super String> action) {
        for (String line = next(); line != null; line = next()) {
            action.accept(line);
        }
    }

    @Override
    public @Nullable Spliterator<String> trySplit() {
        if (reader != null || to - from < 2L * file.bufferBytes) {
            return null;
        }
        long start = from;
        from += (to - from) / 2;
        return new LineSpliterator(file, start, from);
    }

    /** Counts bytes, of which a line has at least one. */
    @Override
    public long estimateSize() {
        return Math.max(0, to - (reader == null ? from : reader.offset()));
    }

    @Override
    public int characteristics() {
        return ORDERED | NONNULL;
    }

    private @Nullable String next() {
        try {
            LineReader lines = reader != null ? reader : start();
            return lines.offset() < to ? lines.readLine() : null;
        } catch (IOException e) {
            throw new UncheckedIOException(file.describe(e), e);
        }
    }

    private LineReader start() throws IOException {
        LineReader lines = new LineReader(file, Math.max(file.firstLine, from - 1));
        if (from > file.firstLine) {
            lines.skipLine(to); // The byte before the range belongs to an earlier line, if only as its terminator.
        }
        while (lines.offset() < Math.min(to, file.firstKept)) {
            lines.readLine();
        }
        reader = lines;
        return lines;
    }
}
