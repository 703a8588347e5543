package org.jshmem;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.Objects;
import org.jshmem.atomics.Addresses;
import org.jshmem.atomics.Peer;
import org.jshmem.heap.Memory;
import org.jshmem.heap.Shares;
import org.jshmem.heap.ThisPe;
import org.jshmem.internal.collective.GlobalBarrier;
import org.jshmem.internal.element.Element;
import org.jshmem.internal.file.FileLoad;
import org.jshmem.internal.file.FileWrite;
import org.jshmem.internal.file.SharePart;
import org.jshmem.internal.listener.Listeners;
import org.jshmem.internal.memory.Allocation;
import org.jshmem.internal.memory.Checks;
import org.jshmem.internal.memory.Region;
import org.jshmem.internal.observer.Observers;
import org.jshmem.internal.observer.Span;
import org.jshmem.internal.session.Session;
import org.jshmem.internal.team.CollectiveKind;

/**
 * One array over all PEs, with one index. It is stored once, and any PE can reach any element.
 *
 * {@snippet :
 * GlobalLongs counts = shmem.allocGlobalLongs(bins);
 * shmem.world().forEach(samples.length, i -> counts.atomicInc(binOf(samples[(int) i])));
 * for (long i = counts.start(); i < counts.end(); i++) {
 *     largest = Math.max(largest, counts.get(i));
 * }
 * }
 *
 * <p>Each PE owns one <i>share</i> of consecutive elements, and holds the memory for it. The shares lie in PE order,
 * differ by at most one element, and depend only on the length: two arrays of one length are divided alike.
 *
 * <p>Indices and counts count elements. A call that is refused changes nothing: it throws
 * {@link IndexOutOfBoundsException} for an element outside either array, and {@link IllegalStateException} once this
 * array has been freed.
 *
 * <p>To a {@link ShmemListener}, a {@code get} or {@code set} is one get or put for each other PE's share that it touches.
 */
public abstract sealed class GlobalArray
        permits GlobalBytes, GlobalShorts, GlobalInts, GlobalLongs, GlobalFloats, GlobalDoubles {
    /** Whether an access has to know its element's owner. If not, the JIT leaves only the check and the access. */
    static final boolean BY_OWNER = Peer.dependsOnPe() || ThisPe.OBSERVED || Listeners.any();

    /** All elements. The shares of other hosts are holes in it, which only {@link Peer} may be asked for. */
    final Region region;

    final Shares shares;

    private final Session session;
    private final long ownStart;
    private final long ownCount;

    /** These repeat the region, in the form in which a loop over {@code get} and {@code set} needs it. */
    private final long address;

    private final long first;

    /**
     * The length, and 0 once the array has died, so that one comparison checks bounds and liveness. As in a symmetric
     * array it is not volatile, because that would keep the check in every loop.
     */
    private long limit;

    private int intLimit;

    GlobalArray(Session session, Element element, long length) {
        Allocation allocation = session.allocations().global(element, length);
        this.session = session;
        shares = Objects.requireNonNull(allocation.block.shares());
        region = new Region(allocation, element, ThisPe.offsetOf(0, allocation.displacement()), length);
        ownStart = shares.start(ThisPe.NUMBER);
        ownCount = shares.count(ThisPe.NUMBER);
        address = Memory.flatAddress(region.offset());
        first = region.first;
        limit = length;
        intLimit = (int) Math.min(length, Integer.MAX_VALUE);
        allocation.onDeath(
                new Runnable() { // No lambda, which would be linked during a job's start.
                    @Override
                    public void run() {
                        limit = 0;
                        intLimit = 0;
                    }
                });
    }

    /** {@return the number of elements, in all shares together} */
    public final long length() {
        return region.length;
    }

    /** {@return the index of the first element of this PE's share} */
    public final long start() {
        return ownStart;
    }

    /** {@return the index after the last element of this PE's share} It equals {@link #start()} if that is empty. */
    public final long end() {
        return ownStart + ownCount;
    }

    /**
     * {@return the index of the first element of a PE's share}
     *
     * @param pe a world number
     * @throws IllegalArgumentException if there is no such PE
     */
    public final long start(int pe) {
        Checks.pe("start", pe, shares.pes);
        return shares.start(pe);
    }

    /**
     * {@return the index after the last element of a PE's share}
     *
     * @param pe a world number
     * @throws IllegalArgumentException if there is no such PE
     */
    public final long end(int pe) {
        Checks.pe("end", pe, shares.pes);
        return shares.start(pe + 1);
    }

    /**
     * {@return the world number of the PE in whose share an element lies}
     *
     * @param index the element's
     */
    public final int owner(long index) {
        region.checkIndex("owner", index);
        return shares.owner(index);
    }

    /**
     * Returns a range as a segment, for the Vector API or a native library. The segment does not notice {@link #free}.
     *
     * @param from the index of the range's first element
     * @param count the number of elements
     * @return the range's memory, not a copy
     * @throws UnsupportedOperationException if an element's owner is on another host
     */
    public final MemorySegment segment(long from, long count) {
        checkRange("segment", from, count);
        if (count > 0) {
            for (int pe = shares.owner(from), last = shares.owner(from + count - 1); pe <= last; pe++) {
                Peer.checkAddressable("segment", pe);
            }
        }
        if (ThisPe.OBSERVED) {
            Observers.OBSERVER.exposed();
        }
        return Memory.ALL.asSlice((first + from) << shares.shift, count << shares.shift);
    }

    /**
     * Tells {@code shmemrun --check} that races on this array are meant, as {@link SymmetricArray#allowRaces} does. Every
     * PE calls it, before its own accesses.
     */
    public final void allowRaces() {
        region.allocation.checkLive("allowRaces");
        if (ThisPe.OBSERVED) {
            Observers.OBSERVER.racesAllowed(observed(0)); // No share is longer than the first.
        }
    }

    /**
     * Saves the whole array in NumPy's {@code .npy} format, as {@link Team#save} does. It is a collective of the world,
     * with a barrier before and after.
     *
     * @param file the same on all PEs, in a folder that they share
     * @throws IOException on every PE, with the file and the cause, if one PE fails
     */
    public final void save(Path file) throws IOException {
        try (GlobalBarrier _ = GlobalBarrier.around(session.world(), CollectiveKind.SAVE_GLOBAL, region.allocation)) {
            FileWrite.save(session.world(), session.staging(), file, ownPart());
        }
    }

    /**
     * Fills the whole array from a {@code .npy} file with as many elements, as {@link Team#load} does. It is a collective
     * of the world, with a barrier before and after.
     *
     * @param file the same on all PEs: one file, or equal copies of it
     * @throws java.nio.file.NoSuchFileException on every PE, if no PE has the file
     * @throws IOException on every PE, with the file and the cause
     */
    public final void load(Path file) throws IOException {
        try (GlobalBarrier _ = GlobalBarrier.around(session.world(), CollectiveKind.LOAD_GLOBAL, region.allocation)) {
            FileLoad.load(session.world(), file, ownPart());
        }
    }

    /**
     * Frees the array once every PE has called; a collective of the world. Other threads must have finished with it: a
     * loop over {@code get} and {@code set} that is already running may not notice.
     */
    public final void free() {
        session.allocations().free(region.allocation);
    }

    @Override
    public final String toString() {
        return "global " + region.element + "[" + region.length + "]";
    }

    /** Checks an index, and returns its element's address. */
    final long checkedAddress(String call, long index, int shift) {
        try {
            return Addresses.of(address, index, limit, shift);
        } catch (IndexOutOfBoundsException e) {
            throw region.refuse(call, index);
        }
    }

    final long checkedAddress(String call, int index, int shift) {
        try {
            return Addresses.of(address, index, intLimit, shift);
        } catch (IndexOutOfBoundsException e) {
            return checkedAddress(call, (long) index, shift); // It throws, but for the largest int on a longer array.
        }
    }

    final long checkedStoreAddress(String call, int index, int shift) {
        try {
            return Addresses.ofStore(address, index, intLimit, shift);
        } catch (IndexOutOfBoundsException e) {
            return checkedAddress(call, (long) index, shift);
        }
    }

    /** Checks an index, and returns its element's position. */
    final long checkElement(String call, long index) {
        return Long.compareUnsigned(index, limit) < 0 ? first + index : region.checkIndex(call, index);
    }

    /** The PE to name to {@link Peer} for a checked index. Where nobody depends on it, the division is spared. */
    final int targetOf(long index) {
        return !BY_OWNER || isOwn(index) ? ThisPe.NUMBER : shares.owner(index);
    }

    final boolean isOwn(long index) {
        return Long.compareUnsigned(index - ownStart, ownCount) < 0;
    }

    final void checkRange(String call, long index, long count) {
        region.allocation.checkLive(call);
        Checks.range(call, "the global array", index, count, region.length);
    }

    /** Checks a whole batch before any of it is carried out. */
    final void checkBatch(String call, long[] indices, int bufferLength, int from, int count) {
        region.allocation.checkLive(call);
        Checks.range(call, "indices", 0, count, indices.length);
        Checks.buffer(call, from, count, bufferLength);
        for (int i = 0; i < count; i++) {
            checkElement(call, indices[i]);
        }
    }

    /** Tells the profiler which PEs a batch reaches. */
    final void profileBatch(Operation operation, long[] indices, int count) {
        if (Listeners.countsTargets()) {
            int[] owners = new int[count];
            for (int i = 0; i < count; i++) {
                // Another thread may have changed the caller's array since the check.
                owners[i] = shares.owner(Math.clamp(indices[i], 0, region.length - 1));
            }
            Listeners.reached(operation, owners, count, shares.shift);
        }
    }

    final void observeOwn(boolean write, long index) {
        if (write) {
            Observers.OBSERVER.store(observed(ThisPe.NUMBER), index - ownStart);
        } else {
            Observers.OBSERVER.load(observed(ThisPe.NUMBER), index - ownStart);
        }
    }

    final void observeFill() {
        Observers.OBSERVER.local("fill", true, Span.of(observed(ThisPe.NUMBER)));
    }

    final void observe(String call, Operation operation, int pe, long index) {
        Observers.OBSERVER.element(call, operation, 0, observed(pe), index - shares.start(pe));
    }

    final void observeFetched(int pe, long index) {
        if (ThisPe.OBSERVED) {
            Region share = observed(pe);
            Observers.OBSERVER.fetched(share, (share.first + index - shares.start(pe)) << shares.shift);
        }
    }

    /** A copy between a Java array and a range within one PE's share. */
    final void observeCopy(String call, Operation operation, int pe, long index, Span buffer) {
        Span elements = Span.of(observed(pe), index - shares.start(pe), buffer.blockLength());
        if (pe == ThisPe.NUMBER) {
            Observers.OBSERVER.local(call, operation == Operation.PUT, elements);
            Observers.OBSERVER.local(call, operation == Operation.GET, buffer);
        } else {
            Observers.OBSERVER.transfer(call, operation, 0, elements, buffer);
        }
    }

    final void observeBatch(String call, Operation operation, long[] indices, Object buffer, int from, int count) {
        Observers.used(call, operation == Operation.GATHER, buffer, from, count);
        for (int i = 0; i < count; i++) {
            long index = indices[i];
            checkElement(call, index);
            observe(call, operation, shares.owner(index), index);
        }
    }

    /**
     * A share as the observer knows it. To the observer a global array is a symmetric one whose copies are the shares,
     * so this region only names them, and is never read or written.
     */
    private Region observed(int pe) {
        long offset = ThisPe.offsetOf(pe, region.allocation.displacement());
        return new Region(region.allocation, region.element, offset, shares.count(pe));
    }

    private SharePart ownPart() {
        return new SharePart(region.slice(ownStart, ownCount), observed(ThisPe.NUMBER));
    }
}
