package org.jshmem.profile;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.ObjLongConsumer;
import org.jshmem.heap.job.JobFile;

/** The file in which a host's PEs count. Across hosts each has one, and the launcher gathers them in its own. */
public final class Counters {
    static final String FILE_PROPERTY = "jshmem.internal.profile";

    private static final int PAGE_BYTES = 16 << 10;

    final Path path;
    final CounterLayout layout;

    /** Prepares an empty file that the PEs can open. */
    public Counters(Path path, int pes) throws IOException {
        this.path = path;
        layout = new CounterLayout(pes);
        try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
            file.setLength(layout.fileBytes());
            byte[] headers = new byte[(int) (layout.thread(0) + CounterLayout.THREAD_HEADER_BYTES)];
            for (int pe = 0; pe < layout.pes(); pe++) {
                file.seek(pe * layout.peBytes());
                file.write(headers);
            }
        }
    }

    /** The options that load the profiler into a PE. Its class path needs this module's jar too. */
    public List<String> jvmOptions() {
        return List.of(
                "-D" + JobFile.LISTENER_PROPERTY + "=" + Profiler.class.getName(), "-D" + FILE_PROPERTY + "=" + path);
    }

    /** Hands out the pages of a PE's part that are not all zero, each with its offset. */
    public void copyOut(int pe, ObjLongConsumer<byte[]> receiver) throws IOException {
        byte[] page = new byte[PAGE_BYTES];
        byte[] zeroes = new byte[PAGE_BYTES];
        long end = (pe + 1) * layout.peBytes();
        try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "r")) {
            file.seek(pe * layout.peBytes());
            for (long offset = pe * layout.peBytes(); offset < end; offset += PAGE_BYTES) {
                int count = (int) Math.min(PAGE_BYTES, end - offset);
                file.readFully(page, 0, count);
                if (!Arrays.equals(page, 0, count, zeroes, 0, count)) {
                    receiver.accept(Arrays.copyOf(page, count), offset);
                }
            }
        }
    }

    /** Takes a page that {@link #copyOut} gave on another host. */
    public void copyIn(byte[] page, long offset) throws IOException {
        try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
            file.seek(offset);
            file.write(page);
        }
    }
}
