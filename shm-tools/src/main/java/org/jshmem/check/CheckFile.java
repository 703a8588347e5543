package org.jshmem.check;

import java.io.Closeable;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.foreign.Arena;
import java.nio.channels.FileChannel.MapMode;
import java.nio.file.Path;
import java.util.concurrent.locks.LockSupport;
import org.jshmem.heap.job.JobFile;
import org.jshmem.heap.job.Sizes;
import org.jshmem.heap.linux.Syscalls;

/** One PE's mapping of the checker's file, which {@link CheckLayout} describes. */
final class CheckFile implements Closeable {
    /** What a word holds while a PE has locked it. No other value of such a word has this bit without a kind. */
    static final long LOCKED = 4;

    /** A multiple of every kernel's page size. */
    private static final long PAGE_BYTES = 64 * Sizes.KIB;

    private static final int SPINS = 200;
    private static final int YIELDS = 2000;
    private static final int SLEEPS_OF_A_MILLISECOND = 20_000;

    final CheckLayout layout;

    /** The address of offset 0. */
    final long base;

    final ReportLog log;
    private final RandomAccessFile file;

    CheckFile(Path path, int pes, Arena arena) throws IOException {
        boolean interrupted = Thread.interrupted(); // An interrupt would close the channel.
        try {
            file = new RandomAccessFile(path.toFile(), "rw");
            layout = CheckLayout.ofFile(pes, file.length());
            base = file.getChannel()
                    .map(MapMode.READ_WRITE, 0, layout.fileBytes(), arena)
                    .address();
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
        if (Syscalls.AVAILABLE) {
            // A core dump would read, and so allocate, every hole.
            Syscalls.madvise(base, layout.fileBytes(), Syscalls.MADV_DONTDUMP);
        }
        log = new ReportLog(this);
    }

    /** Gives an empty file its length and its fixed part. */
    static void format(Path path, CheckLayout layout) throws IOException {
        try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
            file.setLength(layout.fileBytes());
            JobFile.writeZeroes(file, 0, layout.fixedBytes());
        }
    }

    /** The address of a part of a PE's block. */
    long ofPe(int pe, long part) {
        return base + layout.peBlock(pe) + part;
    }

    /** Zeroes a range and puts memory behind it, so that touching it cannot raise SIGBUS. */
    synchronized void back(long address, long bytes) throws IOException {
        JobFile.writeZeroes(file, address - base, bytes);
    }

    /** Gives the whole pages of a range back to the system. */
    void release(long address, long bytes) {
        long start = Sizes.alignUp(address, PAGE_BYTES);
        long end = Sizes.alignDown(address + bytes, PAGE_BYTES);
        if (start < end && Syscalls.AVAILABLE) {
            Syscalls.madvise(start, end - start, Syscalls.MADV_REMOVE);
        }
    }

    /**
     * Locks a word, and returns what it held. The exchange acquires what the last holder released by storing a value.
     * A holder that never does, since its JVM has exited under it, ends the check; the word then counts as 0.
     */
    long lock(long address) {
        long held = Raw.get(address);
        return held != LOCKED && Raw.compareAndSet(address, held, LOCKED) ? held : awaitLock(address);
    }

    private long awaitLock(long address) {
        for (int tries = 0; tries < SPINS + YIELDS + SLEEPS_OF_A_MILLISECOND; tries++) {
            long held = Raw.getVolatile(address);
            if (held != LOCKED && Raw.compareAndSet(address, held, LOCKED)) {
                return held;
            }
            if (tries < SPINS) {
                Thread.onSpinWait();
            } else if (tries < SPINS + YIELDS) {
                Thread.yield();
            } else {
                sleep();
            }
        }
        stop("a thread has stood still inside the checker for 20 s, perhaps because its PE has exited");
        return 0;
    }

    private static void sleep() {
        boolean interrupted = Thread.interrupted();
        LockSupport.parkNanos(1_000_000);
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    /** Gives the check up on all PEs. Call it before dropping anything whose loss could cause a false report. */
    void stop(String reason) {
        if (Raw.compareAndSet(base + CheckLayout.STOPPED, 0, 1)) {
            log.failure("the race check has stopped, and the rest of the job is not checked: " + reason);
        }
    }

    /** Says that a record was dropped, in a way that can hide a race but not invent one. The check goes on. */
    void noteDropped(String reason) {
        Raw.setVolatile(base + CheckLayout.DROPPED, 1);
        log.failure("the race check has dropped records, and may have missed a race: " + reason);
    }

    boolean isStopped() {
        return Raw.getVolatile(base + CheckLayout.STOPPED) != 0;
    }

    /** The mapping lasts as long as its arena. */
    @Override
    public void close() throws IOException {
        file.close();
    }
}
