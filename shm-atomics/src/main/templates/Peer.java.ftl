<#include "types.ftl">
<@pp.dropOutputFile/>
<@file "org.jshmem.atomics" "Peer" "Peer"/>

import static org.jshmem.heap.Memory.ALL;
import static org.jshmem.heap.ThisPe.SPANS_HOSTS;
import static org.jshmem.heap.ThisPe.isFar;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import org.jshmem.heap.Memory;
import org.jshmem.heap.ThisPe;

/**
 * Every access to the memory of a PE, this PE included. A near PE's memory is in this host's file. A far PE's heap is a
 * hole there, and the {@link Transport} reaches the real one. Callers need not know which, and in a job on one host the
 * JIT removes every far branch. The methods are static, so that an access loads no object.
 *
 * <p>Offsets are the file's, and the callers have checked the bounds. Callers must allow for the far case:
 *
 * <ul>
 *   <li>A write may be pending until {@link #quiet} or the next rendezvous. Writes to one PE keep their order.
 *   <li>A method that fills a buffer may do so as late as {@link #awaitResults}, {@link #quiet} or the next rendezvous.
 *   <li>A call may wait for a slow link, unless it is a post. A caller must bound how much it posts ahead of the PE.
 *   <li>A pending write may wait in a batch. Call {@link #flush} before looking for the answer to a write.
 * </ul>
 */
public final class Peer {
    private Peer() {}

    /** Earlier accesses only have to precede later stores, which a release fence ensures. Far writes keep their order. */
    public static void fence() {
        VarHandle.releaseFence();
    }

    /** Completes all earlier calls. A later load must not pass an earlier store, which only a full fence forbids. */
    public static void quiet() {
        completePending();
        VarHandle.fullFence();
    }

    /** As {@link #quiet} without the fence, for a caller whose next store releases the near writes. */
    public static void completePending() {
        if (SPANS_HOSTS) {
            Far.TRANSPORT.quiet();
        }
    }

    /** Completes the pending calls and a rendezvous's messages too, since the process may end next. */
    public static void drain() {
        if (SPANS_HOSTS) {
            Far.TRANSPORT.drain();
        }
    }

    /** Sends the calls that wait in batches. */
    public static void flush() {
        if (SPANS_HOSTS) {
            Far.TRANSPORT.flush();
        }
    }

    /** Waits until every buffer that an earlier call of this thread named has been filled. */
    public static void awaitResults() {
        if (SPANS_HOSTS) {
            Far.TRANSPORT.awaitResults();
        }
    }

    /** Ends an {@code Nbi} call, so that a later blocking call to another host does not wait for this PE's. */
    public static void leaveResultsToQuiet(int pe) {
        if (isFar(pe)) {
            Far.TRANSPORT.leaveResultsToQuiet(pe);
        }
    }

    /** Whether an access depends on the PE that it names. If not, a caller that knows only the offset may name any. */
    public static boolean dependsOnPe() {
        return SPANS_HOSTS;
    }

    /**
     * Refuses a PE whose memory this PE cannot address.
     *
     * @throws UnsupportedOperationException if the PE is on another host
     */
    public static void checkAddressable(String call, int pe) {
        if (isFar(pe)) {
            throw new UnsupportedOperationException(call + ": PE " + pe + " is" + ThisPe.JOB.where(pe)
                    + ", whose memory this PE cannot address; use put and get, or only the PEs of shared()");
        }
    }

    /** Sets a word and wakes the PE's threads. Volatile: it releases earlier writes, and precedes the wake-up's load. */
    public static void setAndWake(int pe, long offset, long value) {
        if (isFar(pe)) {
            Far.TRANSPORT.update(pe, LongAccess.INSTANCE, Action.SWAP, offset, value); // The agent wakes the PE.
        } else {
            Words.setVolatile(offset, value);
            FutexWord.wake(FutexWord.of(pe));
        }
    }

    /** As {@link #setAndWake}, but adds to the word. */
    public static void addAndWake(int pe, long offset, long value) {
        if (isFar(pe)) {
            Far.TRANSPORT.update(pe, LongAccess.INSTANCE, Action.ADD, offset, value);
        } else {
            Words.getAndAdd(offset, value);
            FutexWord.wake(FutexWord.of(pe));
        }
    }

    /** As {@link #putLong}, but a post. */
    public static void postLong(int pe, long offset, long value) {
        if (isFar(pe)) {
            Far.TRANSPORT.post(pe, Action.PUT, offset, value);
        } else {
            LongAccess.putOpaque(offset, value);
        }
    }

    /** Posts at most 64 KiB of an array, which is free on return. */
    public static void post(int pe, long offset, byte[] array, int from, int count) {
        if (isFar(pe)) {
            Far.TRANSPORT.post(pe, offset, array, from, count);
        } else {
            ByteAccess.write(array, from, offset, count);
        }
    }

    /** As {@link #setAndWake}, but a post. */
    public static void postAndWake(int pe, long offset, long value) {
        if (isFar(pe)) {
            Far.TRANSPORT.post(pe, Action.SWAP, offset, value);
        } else {
            setAndWake(pe, offset, value);
        }
    }

    /**
     * Posts a word, which releases earlier writes; then sets bits of a doorbell word, and wakes the PE's threads. The PE
     * clears the bits, fences, and reads the word. With this side's fence, one of the two sees the other's write.
     */
    public static void postAndRing(int pe, long offset, long value, long doorbell, long bits) {
        if (isFar(pe)) {
            Far.TRANSPORT.post(pe, Action.SWAP, offset, value);
            Far.TRANSPORT.post(pe, Action.OR, doorbell, bits);
            return;
        }
        Words.setRelease(offset, value);
        VarHandle.fullFence();
        if ((Words.getVolatile(doorbell) & bits) != bits) { // A load first, which leaves the line shared.
            LongAccess.fetchOr(ALL, doorbell, bits);
        }
        FutexWord.wake(FutexWord.of(pe));
    }

    /** Copies bytes of a buffer to a PE. The buffer may be {@link Memory#ALL}, and is free on return. */
    public static void put(int pe, long offset, MemorySegment buffer, long at, long bytes) {
        if (isFar(pe)) {
            Far.TRANSPORT.put(pe, offset, buffer, at, bytes);
        } else {
            MemorySegment.copy(buffer, at, ALL, offset, bytes);
        }
    }

    /**
     * Where to put together scattered data that is bound for an offset of a PE: there if the PE is near, and else in
     * this PE's own memory at {@code spare}, so that the data crosses in one piece. {@link #deliver} must follow.
     */
    public static long assemblyPoint(int pe, long offset, long spare) {
        return isFar(pe) ? spare : offset;
    }

    /** Puts the bytes that are at the {@link #assemblyPoint}, unless they are already in place. */
    public static void deliver(int pe, long offset, long spare, long bytes) {
        if (isFar(pe) && bytes > 0) {
            Far.TRANSPORT.put(pe, offset, ALL, spare, bytes);
        }
    }

    /** Fills bytes of a buffer from a PE. The buffer may be {@link Memory#ALL}. */
    public static void get(int pe, long offset, MemorySegment buffer, long at, long bytes) {
        if (isFar(pe)) {
            Far.TRANSPORT.get(pe, offset, buffer, at, bytes);
        } else {
            MemorySegment.copy(ALL, offset, buffer, at, bytes);
        }
    }
<#list ["put", "get"] as verb>

    /**
     * As {@link #${verb}}, for equal blocks at equal distances, with this PE's own memory as the buffer. The strides
     * and the block length count elements.
     */
    public static void ${verb}Blocks(int pe, ElementAccess type,
            long offset, long stride, long ownOffset, long ownStride, long blockLength, long blocks) {
        if (isFar(pe)) {
            ${verb}FarBlocks(pe, type, offset, stride, ALL, ownOffset, ownStride, blockLength, blocks);
        } else {
            type.copyBlocks(${(verb == "put")?then(
                    "ownOffset, ownStride, offset, stride", "offset, stride, ownOffset, ownStride")}, blockLength, blocks);
        }
    }

    private static void ${verb}FarBlocks(int pe, ElementAccess type,
            long offset, long stride, MemorySegment buffer, long at, long bufferStride, long blockLength, long blocks) {
        for (long block = 0; blockLength > 0 && block < blocks; block++) {
            Far.TRANSPORT.${verb}(pe, offset + block * stride * type.bytes,
                    buffer, at + block * bufferStride * type.bytes, blockLength * type.bytes);
        }
    }
</#list>
<#list types as type>
<#include "peer/typed.ftl">
</#list>
}
