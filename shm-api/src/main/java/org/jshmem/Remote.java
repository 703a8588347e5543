package org.jshmem;

import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jshmem.atomics.Action;
import org.jshmem.atomics.Far;
import org.jshmem.atomics.LongAccess;
import org.jshmem.atomics.Words;
import org.jshmem.atomics.sync.FutexWord;
import org.jshmem.heap.Memory;
import org.jshmem.heap.ThisPe;
import org.jshmem.internal.element.Element;
import org.jshmem.internal.listener.Listeners;
import org.jshmem.internal.memory.Blocks;
import org.jshmem.internal.memory.Checks;
import org.jshmem.internal.memory.Region;
import org.jshmem.internal.observer.Observers;
import org.jshmem.internal.observer.Span;
import org.jspecify.annotations.Nullable;

/** One PE's copy of an array: its checks, and the transfers that are the same for every element type. */
abstract sealed class Remote permits RemoteBytes, RemoteShorts, RemoteInts, RemoteLongs, RemoteFloats, RemoteDoubles {
    /** Which way a transfer goes. */
    enum Direction {
        PUT,
        GET
    }

    final Region region;
    final int pe;

    private final boolean far;

    /** The observer's number for the context that this handle came from. Set before the handle is given out. */
    int context;

    /** The region's, kept here to spare a scalar operation a load. */
    private final long first;

    /**
     * The length while the allocation promises to clear it, and otherwise 0. It spares a scalar operation the look at
     * the allocation. A thread that sees 0 too early only takes the longer way.
     */
    private long watchedLength;

    Remote(Region region, int pe) {
        this.region = region;
        this.pe = pe;
        first = region.first;
        far = ThisPe.isFar(pe);
    }

    @Override
    public String toString() {
        return region.element + "[" + region.length + "] on PE " + pe;
    }

    /** Not for a slice's copy, which the allocation would keep until its own end. */
    final void watch() {
        watchedLength = region.length;
        region.allocation.onDeath(
                new Runnable() { // No lambda, which would be linked during a job's first put.
                    @Override
                    public void run() {
                        watchedLength = 0;
                    }
                });
    }

    /** Whether this copy is on another host. In a job on one host the JIT knows that it is not. */
    final boolean isFar() {
        return ThisPe.SPANS_HOSTS && far;
    }

    final MemorySegment nearSegment() {
        region.allocation.checkLive("segment");
        if (isFar()) {
            throw new UnsupportedOperationException("segment: PE " + pe + " is" + ThisPe.JOB.where(pe)
                    + ", whose memory this PE cannot address; use put and get, or only the PEs of shared()");
        }
        return region.segment();
    }

    /** Checks an index, and returns its element's position. */
    final long checkElement(String call, long index) {
        return Long.compareUnsigned(index, watchedLength) < 0 ? first + index : region.checkIndex(call, index);
    }

    /** Copies to or from this PE's copy of a symmetric array. */
    final void move(
            String call, Operation operation, Direction direction, long index, Region buffer, long from, long count) {
        long remote = checkTransfer(call, index, buffer, from, count);
        long local = (buffer.first + from) << region.element.shift;
        long bytes = count << region.element.shift;
        boolean put = direction == Direction.PUT;
        if (ThisPe.OBSERVED) {
            observe(call, operation, index, buffer, from, count);
        }
        boolean notified = Listeners.before(operation, pe, bytes);
        if (isFar()) {
            moveFar(operation, direction, remote, Memory.ALL, local, bytes);
        } else {
            Memory.copy(put ? local : remote, put ? remote : local, bytes);
        }
        Listeners.after(notified, operation, pe, bytes);
    }

    /** Copies to or from a whole segment. */
    final void move(String call, Operation operation, Direction direction, long index, MemorySegment buffer) {
        region.allocation.checkLive(call);
        int shift = region.element.shift;
        long bytes = buffer.byteSize();
        if (bytes >> shift << shift != bytes) {
            throw new IllegalArgumentException(call + ": the segment has " + bytes
                    + " bytes, which is not a multiple of " + (1 << shift) + ", the size of a " + region.element);
        }
        long remote = region.checkRange(call, index, bytes >> shift) << shift;
        if (buffer.isNative()) {
            Checks.disjoint(call, remote, bytes, buffer.address() - Memory.ALL.address(), bytes);
        }
        if (direction == Direction.GET && buffer.isReadOnly()) {
            throw new IllegalArgumentException(call + ": the segment is read-only; pass one that can be written");
        }
        if (ThisPe.OBSERVED) {
            observe(call, operation, index, buffer, 0, bytes >> shift);
        }
        boolean notified = Listeners.before(operation, pe, bytes);
        try {
            if (isFar()) {
                moveFar(operation, direction, remote, buffer, 0, bytes);
            } else if (direction == Direction.PUT) {
                MemorySegment.copy(buffer, 0, Memory.ALL, remote, bytes);
            } else {
                MemorySegment.copy(Memory.ALL, remote, buffer, 0, bytes);
            }
        } finally {
            Listeners.after(notified, operation, pe, bytes);
        }
    }

    /** Copies blocks to or from this PE's copy of a symmetric array. */
    final void moveBlocks(
            String call,
            Operation operation,
            Direction direction,
            long index,
            long stride,
            Region buffer,
            long from,
            long bufferStride,
            long blockLength,
            long blocks) {
        buffer.allocation.checkLive(call);
        Element element = region.element;
        long remote = checkBlocks(call, index, stride, buffer.length, from, bufferStride, blockLength, blocks);
        long local = buffer.first + from;
        Blocks.checkDisjoint(call, element, remote, stride, local, bufferStride, blockLength, blocks);
        long bytes = (blockLength * blocks) << element.shift;
        if (ThisPe.OBSERVED) {
            observe(call, operation, index, stride, new Span(buffer, from, bufferStride, blockLength, blocks));
        }
        boolean notified = Listeners.before(operation, pe, bytes);
        if (isFar()) {
            moveBlocksFar(direction, remote, stride, Memory.ALL, local, bufferStride, blockLength, blocks);
        } else if (direction == Direction.PUT) {
            Blocks.copy(element, local, bufferStride, remote, stride, blockLength, blocks);
        } else {
            Blocks.copy(element, remote, stride, local, bufferStride, blockLength, blocks);
        }
        Listeners.after(notified, operation, pe, bytes);
    }

    /** Copies bytes to or from another host. Only a blocking get waits for it. */
    final void moveFar(
            Operation operation, Direction direction, long offset, MemorySegment buffer, long at, long bytes) {
        if (direction == Direction.PUT) {
            Far.TRANSPORT.put(pe, offset, buffer, at, bytes);
            return;
        }
        Far.TRANSPORT.get(pe, offset, buffer, at, bytes);
        if (operation != Operation.GET_NBI) {
            Far.TRANSPORT.awaitResults();
        }
    }

    /** Likewise for blocks. Here all numbers count elements. */
    final void moveBlocksFar(
            Direction direction,
            long position,
            long stride,
            MemorySegment buffer,
            long from,
            long bufferStride,
            long blockLength,
            long blocks) {
        int shift = region.element.shift;
        for (long block = 0; blockLength > 0 && block < blocks; block++) {
            long offset = (position + block * stride) << shift;
            long at = (from + block * bufferStride) << shift;
            moveFar(Operation.GET_NBI, direction, offset, buffer, at, blockLength << shift);
        }
        if (direction == Direction.GET) {
            Far.TRANSPORT.awaitResults();
        }
    }

    /** Copies bytes of this PE's heap to this copy. */
    final void putFromHeap(long from, long offset, long bytes) {
        if (isFar()) {
            Far.TRANSPORT.put(pe, offset, Memory.ALL, from, bytes);
        } else {
            Memory.copy(from, offset, bytes);
        }
    }

    /** Checks both sides of a strided transfer, and returns the position of the first remote element. */
    final long checkBlocks(
            String call,
            long index,
            long stride,
            long bufferLength,
            long from,
            long bufferStride,
            long blockLength,
            long blocks) {
        region.allocation.checkLive(call);
        Blocks.check(call, "the symmetric array", index, stride, blockLength, blocks, region.length);
        Blocks.check(call, "the buffer", from, bufferStride, blockLength, blocks, bufferLength);
        return first + index;
    }

    /** Checks a transfer with a symmetric buffer, and returns the remote offset. */
    final long checkTransfer(String call, long index, Region buffer, long from, long count) {
        int shift = region.element.shift;
        long remote = region.checkRange(call, index, count) << shift;
        buffer.allocation.checkLive(call);
        Checks.range(call, "the buffer", from, count, buffer.length);
        Checks.disjoint(call, remote, count << shift, (buffer.first + from) << shift, count << shift);
        return remote;
    }

    /** Checks a signal for data that goes to that range, and returns the signal's offset on this copy's PE. */
    final long checkSignal(String call, long offset, long bytes, LongArray signals, long index, SignalOp op) {
        Objects.requireNonNull(op, "op");
        long signal = signals.region.checkIndexOn(call, pe, index, LongAccess.SHIFT) << LongAccess.SHIFT;
        if (Checks.overlap(offset, bytes, signal, Long.BYTES)) {
            throw new IllegalArgumentException(
                    call + ": the data and signal " + index + " overlap; keep the signal outside the elements written");
        }
        return signal;
    }

    /** Volatile: it releases the data to whoever sees the signal, and precedes the read of the futex word. */
    final void signal(long signal, SignalOp op, long value) {
        if (isFar()) {
            LongAccess.updateFar(pe, op == SignalOp.SET ? Action.SWAP : Action.ADD, signal, value);
            return;
        }
        if (op == SignalOp.SET) {
            Words.setVolatile(signal, value);
        } else {
            Words.getAndAdd(signal, value);
        }
        FutexWord.wake(FutexWord.of(pe));
    }

    final void observe(String call, Operation operation, long index) {
        Observers.OBSERVER.element(call, operation, context, region, index);
    }

    final void observeFetched(long offset) {
        Observers.OBSERVER.fetched(region, offset);
    }

    final void observe(String call, Operation operation, long index, Object buffer, long from, long count) {
        observe(call, operation, index, count, Span.of(buffer, from, count));
    }

    final void observe(String call, Operation operation, long index, long stride, Span buffer) {
        Span remote = new Span(region, index, stride, buffer.blockLength(), buffer.blocks());
        Observers.OBSERVER.transfer(call, operation, context, remote, buffer);
    }

    /** Here and below, the buffer is null if the data is one value. */
    final void observeSignal(String call, long index, @Nullable Span buffer, LongArray signals, long signal) {
        Observers.OBSERVER.signal(call, context, dataAt(index, buffer), buffer, signals.region.allocation, signal);
    }

    final void observeStore(long index, @Nullable Span buffer, StoreCounter counter) {
        long signal = counter.bytes.offsetOn(pe);
        Observers.OBSERVER.signal("store", context, dataAt(index, buffer), buffer, counter.allocation, signal);
    }

    private Span dataAt(long index, @Nullable Span buffer) {
        return Span.of(region, index, buffer == null ? 1 : buffer.blockLength());
    }
}
