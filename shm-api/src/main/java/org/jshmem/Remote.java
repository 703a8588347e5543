package org.jshmem;

import static org.jshmem.atomics.Words.LONG;
import static org.jshmem.heap.Memory.ALL;

import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jshmem.atomics.Bell;
import org.jshmem.heap.Memory;

/** One PE's copy of an array: the transfers that are the same for every element type. */
abstract sealed class Remote extends Span
        permits RemoteBytes, RemoteShorts, RemoteInts, RemoteLongs, RemoteFloats, RemoteDoubles {
    final int pe;

    /**
     * The length while the allocation watches this copy, and otherwise 0. It spares a scalar operation the look at the
     * allocation. A thread that sees 0 too early only takes the longer way.
     */
    long watchedLength;

    Remote(SymmetricArray<?> array, int pe, long from) {
        super(array.allocation, array.element, array.offsetOn(pe) + (from << array.element.shift), array.length - from);
        this.pe = pe;
    }

    @Override
    public String toString() {
        return element + "[" + length + "] on PE " + pe;
    }

    /** As {@link #checkIndex}. */
    final long checkElement(String call, long index) {
        return Long.compareUnsigned(index, watchedLength) < 0 ? first + index : checkIndex(call, index);
    }

    final boolean isLive() {
        return watchedLength != 0 || allocation.isLive();
    }

    /** Copies to or from this PE's copy of a symmetric array. */
    final void move(String call, Operation operation, boolean put, long index, Span buffer, long from, long count) {
        long remote = checkTransfer(call, index, buffer, from, count);
        long local = (buffer.first + from) << element.shift;
        long bytes = count << element.shift;
        boolean told = Hooks.before(operation, pe, bytes);
        Memory.copy(put ? local : remote, put ? remote : local, bytes);
        Hooks.after(told, operation, pe, bytes);
    }

    /** Copies to or from a whole segment. */
    final void move(String call, Operation operation, boolean put, long index, MemorySegment buffer) {
        allocation.checkLive(call);
        long bytes = buffer.byteSize();
        if (bytes >> element.shift << element.shift != bytes) {
            throw new IllegalArgumentException(call + ": the segment has " + bytes
                    + " bytes, which is not a multiple of " + (1 << element.shift) + ", the size of a " + element);
        }
        long remote = checkRange(call, index, bytes >> element.shift) << element.shift;
        if (buffer.isNative()) {
            Checks.disjoint(call, remote, bytes, buffer.address() - ALL.address(), bytes);
        }
        if (!put && buffer.isReadOnly()) {
            throw new IllegalArgumentException(call + ": the segment is read-only; pass one that can be written");
        }
        boolean told = Hooks.before(operation, pe, bytes);
        try {
            if (put) {
                MemorySegment.copy(buffer, 0, ALL, remote, bytes);
            } else {
                MemorySegment.copy(ALL, remote, buffer, 0, bytes);
            }
        } finally {
            Hooks.after(told, operation, pe, bytes);
        }
    }

    /** Copies blocks to or from this PE's copy of a symmetric array. */
    final void moveBlocks(
            String call,
            Operation operation,
            boolean put,
            long index,
            long stride,
            Span buffer,
            long from,
            long bufferStride,
            long blockLength,
            long blocks) {
        buffer.allocation.checkLive(call);
        long remote = checkBlocks(call, index, stride, buffer.length, from, bufferStride, blockLength, blocks);
        long local = buffer.first + from;
        Blocks.checkDisjoint(call, element, remote, stride, local, bufferStride, blockLength, blocks);
        long bytes = (blockLength * blocks) << element.shift;
        boolean told = Hooks.before(operation, pe, bytes);
        if (put) {
            Blocks.copy(element, local, bufferStride, remote, stride, blockLength, blocks);
        } else {
            Blocks.copy(element, remote, stride, local, bufferStride, blockLength, blocks);
        }
        Hooks.after(told, operation, pe, bytes);
    }

    /** Checks both sides of a strided transfer, and returns the number of the first remote element. */
    final long checkBlocks(
            String call,
            long index,
            long stride,
            long bufferLength,
            long from,
            long bufferStride,
            long blockLength,
            long blocks) {
        allocation.checkLive(call);
        Blocks.check(call, "the symmetric array", index, stride, blockLength, blocks, length);
        Blocks.check(call, "the buffer", from, bufferStride, blockLength, blocks, bufferLength);
        return first + index;
    }

    /** Checks a transfer with a symmetric buffer, and returns the remote offset. */
    final long checkTransfer(String call, long index, Span buffer, long from, long count) {
        long remote = checkRange(call, index, count) << element.shift;
        buffer.allocation.checkLive(call);
        Checks.range(call, "the buffer", from, count, buffer.length);
        long bytes = count << element.shift;
        Checks.disjoint(call, remote, bytes, (buffer.first + from) << element.shift, bytes);
        return remote;
    }

    /** Checks a signal for data that goes to that range, and returns the signal's offset on this copy's PE. */
    final long checkSignal(String call, long offset, long bytes, LongArray signals, long index, SignalOp op) {
        Objects.requireNonNull(op, "op");
        long signal = signals.numberOn(call, pe, index, 3) << 3;
        if (Checks.overlap(offset, bytes, signal, Long.BYTES)) {
            throw new IllegalArgumentException(
                    call + ": the data and signal " + index + " overlap; keep the signal outside the elements written");
        }
        return signal;
    }

    /** Volatile: it releases the data to whoever sees the signal, and precedes the look at the bell. */
    final void signal(long signal, SignalOp op, long value) {
        if (op == SignalOp.SET) {
            LONG.setVolatile(ALL, signal, value);
        } else {
            long _ = (long) LONG.getAndAdd(ALL, signal, value);
        }
        Bell.ring(Bell.of(pe));
    }
}
