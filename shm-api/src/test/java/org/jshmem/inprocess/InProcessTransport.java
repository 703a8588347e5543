package org.jshmem.inprocess;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import org.jshmem.ShmemException;
import org.jshmem.atomics.Action;
import org.jshmem.atomics.ElementAccess;
import org.jshmem.atomics.HostMemory;
import org.jshmem.atomics.LongAccess;
import org.jshmem.atomics.Transport;
import org.jshmem.heap.Memory;
import org.jshmem.heap.ThisPe;

/**
 * A transport whose hosts are mappings in this process. It is as lazy as the contract allows: a call takes effect only
 * at a flush, and a result arrives only when it is waited for. So a caller that forgets either gets a wrong value.
 */
public final class InProcessTransport implements Transport {
    /** By host. {@link InProcessJob} sets it in each PE's copy of this class. */
    public static List<MemorySegment> files = List.of();

    /** What this PE has sent, for tests of the traffic itself. */
    static long bytesPut;

    static int mirrors;
    static int posts;

    /** How many of the next calls fail, as on a lost connection. */
    static volatile int failures;

    private final Queue<Runnable> pending = new ArrayDeque<>();
    private final Queue<Runnable> results = new ArrayDeque<>();

    public InProcessTransport() {}

    @Override
    public synchronized void update(int pe, ElementAccess type, Action action, long offset, long operand) {
        write(pe, () -> hostOf(pe).apply(type, action, offset, operand, 0));
    }

    @Override
    public synchronized long fetch(
            int pe, ElementAccess type, Action action, long offset, long operand, long expected) {
        long[] old = new long[1];
        write(pe, () -> old[0] = hostOf(pe).apply(type, action, offset, operand, expected));
        flush();
        return old[0];
    }

    @Override
    public synchronized void fetchInto(
            int pe,
            ElementAccess type,
            Action action,
            long offset,
            long operand,
            long expected,
            MemorySegment buffer,
            long at) {
        write(pe, () -> {
            long[] old = {hostOf(pe).apply(type, action, offset, operand, expected)};
            results.add(() -> MemorySegment.copy(MemorySegment.ofArray(old), 0, buffer, at, type.bytes));
        });
    }

    @Override
    public synchronized void put(int pe, long offset, MemorySegment buffer, long at, long bytes) {
        MemorySegment data = copyOf(buffer, at, bytes);
        bytesPut += bytes;
        write(pe, () -> MemorySegment.copy(data, 0, hostOf(pe).mapping(), offset, bytes));
    }

    @Override
    public synchronized void post(int pe, Action action, long offset, long operand) {
        posts++;
        update(pe, LongAccess.INSTANCE, action, offset, operand);
    }

    @Override
    public void post(int pe, long offset, byte[] array, int from, int count) {
        put(pe, offset, MemorySegment.ofArray(array), from, count);
    }

    @Override
    public synchronized void get(int pe, long offset, MemorySegment buffer, long at, long bytes) {
        write(pe, () -> {
            MemorySegment data = copyOf(hostOf(pe).mapping(), offset, bytes);
            results.add(() -> MemorySegment.copy(data, 0, buffer, at, bytes));
        });
    }

    @Override
    public synchronized void mirror(int pe, long offset, int bytes) {
        MemorySegment data = copyOf(Memory.ALL, offset, bytes);
        mirrors++;
        write(pe, () -> {
            MemorySegment.copy(data, Long.BYTES, hostOf(pe).mapping(), offset + Long.BYTES, bytes - Long.BYTES);
            hostOf(pe).setRelease(offset, data.get(ValueLayout.JAVA_LONG_UNALIGNED, 0));
        });
    }

    @Override
    public synchronized void wake(int pe, long futex) {
        write(pe, () -> hostOf(pe).wake(futex));
    }

    @Override
    public synchronized void flush() {
        while (!pending.isEmpty()) {
            pending.remove().run();
        }
    }

    @Override
    public synchronized void awaitResults() {
        checkSound();
        flush();
        while (!results.isEmpty()) {
            results.remove().run();
        }
    }

    /** No host is slow here, so a later wait may as well take these results too. */
    @Override
    public void leaveResultsToQuiet(int pe) {}

    @Override
    public void quiet() {
        awaitResults();
    }

    @Override
    public void drain() {
        awaitResults();
    }

    private void write(int pe, Runnable effect) {
        checkSound();
        if (!ThisPe.isFar(pe)) {
            throw new AssertionError("PE " + pe + " is on the host of PE " + ThisPe.NUMBER);
        }
        pending.add(() -> {
            VarHandle.releaseFence(); // Calls take effect in order.
            effect.run();
            VarHandle.fullFence(); // Before the load of the futex word.
            hostOf(pe).wakePe(pe);
        });
    }

    private static void checkSound() {
        int left = failures;
        if (left > 0) {
            failures = left - 1;
            throw new ShmemException("the connection is lost");
        }
    }

    private static HostMemory hostOf(int pe) {
        return new HostMemory(files.get(ThisPe.JOB.hostOf(pe)));
    }

    private static MemorySegment copyOf(MemorySegment memory, long at, long bytes) {
        return MemorySegment.ofArray(memory.asSlice(at, bytes).toArray(ValueLayout.JAVA_BYTE));
    }
}
