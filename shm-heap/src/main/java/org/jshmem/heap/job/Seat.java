package org.jshmem.heap.job;

import java.lang.foreign.MemorySegment;
import java.util.BitSet;

/**
 * What a joining PE tells of its process, so that the last to come can choose settings that suit all. It is written and
 * read under the meeting's lock; only {@link #pid} is also read without.
 *
 * <pre>
 *      0 +---------------+
 *        | unused        |  stays 0, which reads as "no failure"
 *      8 | process id    |  0 until a PE has come
 *     16 | heap stride   |  the largest that its limits allow
 *     24 | heap cap      |
 *     32 | verbose       |
 *     40 | native access |
 *     48 | CPU limit     |
 *    128 +---------------+
 *        | stride limit  |  text
 *  1 KiB +---------------+
 *        | CPUs          |  a bit for each CPU that it may run on
 *  4 KiB +---------------+
 * </pre>
 */
public final class Seat {
    private static final long PID_OFFSET = 8;
    private static final long STRIDE_OFFSET = 16;
    private static final long CAP_OFFSET = 24;
    private static final long VERBOSE_OFFSET = 32;
    private static final long NATIVE_ACCESS_OFFSET = 40;
    private static final long CPU_LIMIT_OFFSET = 48;
    private static final long STRIDE_LIMIT_OFFSET = 128;
    private static final long CPUS_OFFSET = 1024;
    private static final int CPU_WORDS = 3 * 1024 / Long.BYTES;

    /**
     * What one process, or several together, can work with.
     *
     * @param cpus the CPUs that they may run on
     * @param cpuLimit how many of those a quota leaves them
     */
    public record Terms(
            AddressSpace space, long heapCap, boolean verbose, boolean nativeAccess, BitSet cpus, int cpuLimit) {
        /** The terms that suit both. CPUs add up, because {@code mpirun} and {@code srun} give each task its own. */
        public Terms and(Terms other) {
            BitSet either = (BitSet) cpus.clone();
            either.or(other.cpus);
            return new Terms(
                    space.heapStride() <= other.space.heapStride() ? space : other.space,
                    Math.min(heapCap, other.heapCap),
                    verbose || other.verbose,
                    nativeAccess && other.nativeAccess,
                    either,
                    Math.min(cpuLimit, other.cpuLimit));
        }

        public JobSettings settings(int pes) {
            return new JobSettings(pes, Math.min(cpus.cardinality(), cpuLimit), heapCap, verbose);
        }
    }

    private final ControlWords words;

    Seat(MemorySegment area) {
        words = new ControlWords(area);
    }

    /** The process that took the seat last, which may have gone since; 0 if none has. */
    public long pid() {
        return words.get(PID_OFFSET);
    }

    public void write(long pid, Terms terms) {
        words.set(STRIDE_OFFSET, terms.space().heapStride());
        words.set(CAP_OFFSET, terms.heapCap());
        words.set(VERBOSE_OFFSET, terms.verbose() ? 1 : 0);
        words.set(NATIVE_ACCESS_OFFSET, terms.nativeAccess() ? 1 : 0);
        words.set(CPU_LIMIT_OFFSET, terms.cpuLimit());
        words.text(STRIDE_LIMIT_OFFSET, CPUS_OFFSET).write(terms.space().limit().name());
        long[] cpus = terms.cpus().toLongArray();
        for (int i = 0; i < CPU_WORDS; i++) {
            words.set(CPUS_OFFSET + (long) i * Long.BYTES, i < cpus.length ? cpus[i] : 0);
        }
        words.set(PID_OFFSET, pid);
    }

    public Terms terms() {
        long[] cpus = new long[CPU_WORDS];
        for (int i = 0; i < CPU_WORDS; i++) {
            cpus[i] = words.get(CPUS_OFFSET + (long) i * Long.BYTES);
        }
        StrideLimit limit =
                StrideLimit.valueOf(words.text(STRIDE_LIMIT_OFFSET, CPUS_OFFSET).read());
        return new Terms(
                new AddressSpace(words.get(STRIDE_OFFSET), limit),
                words.get(CAP_OFFSET),
                words.get(VERBOSE_OFFSET) != 0,
                words.get(NATIVE_ACCESS_OFFSET) != 0,
                BitSet.valueOf(cpus),
                (int) words.get(CPU_LIMIT_OFFSET));
    }
}
