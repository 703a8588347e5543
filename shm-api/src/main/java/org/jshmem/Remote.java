package org.jshmem;

import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jshmem.atomics.LongAccess;
import org.jshmem.atomics.Peer;
import org.jshmem.heap.Memory;
import org.jshmem.heap.ThisPe;
import org.jshmem.internal.memory.Blocks;
import org.jshmem.internal.memory.Checks;
import org.jshmem.internal.memory.Region;
import org.jshmem.internal.observer.Observers;
import org.jshmem.internal.observer.Signalling;
import org.jshmem.internal.observer.Span;
import org.jspecify.annotations.Nullable;

/** One PE's copy of an array: the checks and the observer's calls, which are the same for every element type. */
abstract sealed class Remote permits RemoteBytes, RemoteShorts, RemoteInts, RemoteLongs, RemoteFloats, RemoteDoubles {
    final Region region;
    final int pe;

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

    final MemorySegment nearSegment() {
        region.allocation.checkLive("segment");
        Peer.checkAddressable("segment", pe);
        return region.segment();
    }

    /** Checks an index, and returns its element's position. */
    final long checkElement(String call, long index) {
        return Long.compareUnsigned(index, watchedLength) < 0 ? first + index : region.checkIndex(call, index);
    }

    /** Checks a strided transfer with a Java array, and returns the offset of the first remote element. */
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
        return (first + index) << region.element.shift;
    }

    /** Likewise with a symmetric buffer. */
    final long checkBlocks(
            String call,
            long index,
            long stride,
            Region buffer,
            long from,
            long bufferStride,
            long blockLength,
            long blocks) {
        buffer.allocation.checkLive(call);
        long offset = checkBlocks(call, index, stride, buffer.length, from, bufferStride, blockLength, blocks);
        Blocks.checkDisjoint(
                call, region.element, first + index, stride, buffer.first + from, bufferStride, blockLength, blocks);
        return offset;
    }

    /** Checks a transfer with a Java array, and returns the remote offset. */
    final long checkTransfer(String call, long index, int bufferLength, int from, int count) {
        long offset = region.checkRange(call, index, count) << region.element.shift;
        Checks.buffer(call, from, count, bufferLength);
        return offset;
    }

    /** Checks a transfer with a whole segment, which a get fills, and returns the remote offset. */
    final long checkTransfer(String call, long index, MemorySegment buffer, boolean fills) {
        region.allocation.checkLive(call);
        int shift = region.element.shift;
        long bytes = buffer.byteSize();
        if (bytes >> shift << shift != bytes) {
            throw new IllegalArgumentException(call + ": the segment has " + bytes
                    + " bytes, which is not a multiple of " + (1 << shift) + ", the size of a " + region.element);
        }
        long offset = region.checkRange(call, index, bytes >> shift) << shift;
        if (buffer.isNative()) {
            Checks.disjoint(call, offset, bytes, buffer.address() - Memory.ALL.address(), bytes);
        }
        if (fills && buffer.isReadOnly()) {
            throw new IllegalArgumentException(call + ": the segment is read-only; pass one that can be written");
        }
        return offset;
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

    /** Releases the data to whoever sees the signal. */
    final void signal(long signal, SignalOp op, long value) {
        if (op == SignalOp.SET) {
            Peer.setAndWake(pe, signal, value);
        } else {
            Peer.addAndWake(pe, signal, value);
        }
    }

    final void observe(String call, Operation operation, long index) {
        Observers.OBSERVER.element(call, operation, context, region, index);
    }

    final void observeFetched(long offset) {
        if (ThisPe.OBSERVED) {
            Observers.OBSERVER.fetched(region, offset);
        }
    }

    final void observeFetchInto(String call, Operation operation, long index, Object fetch, int fetchIndex) {
        Observers.OBSERVER.fetchInto(call, operation, context, region, index, Span.of(fetch, fetchIndex, 1));
    }

    final void observe(String call, Operation operation, long index, Object buffer, long from, long count) {
        observe(call, operation, index, count, Span.of(buffer, from, count));
    }

    final void observe(String call, Operation operation, long index, long stride, Span buffer) {
        Span remote = new Span(region, index, stride, buffer.blockLength(), buffer.blocks());
        Observers.OBSERVER.transfer(call, operation, context, remote, buffer);
    }

    /** Here and below, the buffer is null if the data is one value. */
    final void observeSignal(Signalling call, long index, @Nullable Span buffer, LongArray signals, long signal) {
        Observers.OBSERVER.signal(call, context, dataAt(index, buffer), buffer, signals.region.allocation, signal);
    }

    final void observeStore(long index, @Nullable Span buffer, StoreCounter counter) {
        long signal = counter.bytes.offsetOn(pe);
        Observers.OBSERVER.signal(Signalling.STORE, context, dataAt(index, buffer), buffer, counter.allocation, signal);
    }

    private Span dataAt(long index, @Nullable Span buffer) {
        return Span.of(region, index, buffer == null ? 1 : buffer.blockLength());
    }
}
