package org.jshmem.profile;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel.MapMode;
import org.jshmem.heap.ThisPe;

/** This PE's part of the profile's file. Each word has one writer at a time, and is read once the PE is gone. */
final class CounterFile {
    static final CounterLayout LAYOUT = new CounterLayout(ThisPe.PES);

    private static final long START_IN_FILE = ThisPe.NUMBER * LAYOUT.peBytes();
    private static final RandomAccessFile FILE;
    static final MemorySegment MEMORY;

    static {
        boolean interrupted = Thread.interrupted(); // It would close the channel.
        try {
            FILE = new RandomAccessFile(System.getProperty(Counters.FILE_PROPERTY), "rw");
            MEMORY = FILE.getChannel().map(MapMode.READ_WRITE, START_IN_FILE, LAYOUT.peBytes(), Arena.global());
        } catch (IOException e) {
            throw new UncheckedIOException("cannot open the profile's file", e);
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private CounterFile() {}

    static long get(long offset) {
        return MEMORY.get(JAVA_LONG_UNALIGNED, offset);
    }

    static void set(long offset, long value) {
        MEMORY.set(JAVA_LONG_UNALIGNED, offset, value);
    }

    static void add(long offset, long amount) {
        set(offset, get(offset) + amount);
    }

    /** Backs an unused range, so that counting in it cannot raise SIGBUS. Returns false if there is no room. */
    static synchronized boolean back(long offset, long bytes) {
        try {
            FILE.seek(START_IN_FILE + offset);
            FILE.write(new byte[(int) bytes]);
            return true;
        } catch (IOException noRoom) {
            return false;
        }
    }
}
