package org.jshmem;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.jshmem.atomics.Self;
import org.jshmem.atomics.TicketLock;
import org.jshmem.heap.Heap;
import org.jshmem.heap.Memory;
import org.jshmem.heap.job.HeapException;
import org.jshmem.heap.job.JobLayout;
import org.jshmem.heap.job.Sizes;
import org.jspecify.annotations.Nullable;

/**
 * Allocating, resizing and freeing, as collectives of the world.
 *
 * <p>Each PE checks the limits before the first meeting, while no PE is taking memory. It backs and zeroes its block
 * before the second, so that no peer's put is wiped, and so that all fail if one does. Whatever gives memory back ends
 * with a meeting, so that the next check finds it free.
 */
final class Allocations {
    static final long DEFAULT_ALIGNMENT = 64;

    /** Two cache lines, because processors fetch them in pairs. */
    private static final long COUNTER_BYTES = 128;

    private final Session session;
    private final Crew world;
    private final Heap heap;
    private final Set<Allocation> live = new HashSet<>();

    Allocations(Session session, Crew world, Heap heap) {
        this.session = session;
        this.world = world;
        this.heap = heap;
    }

    static String describe(Element element, long length, long alignment) {
        return alignment == DEFAULT_ALIGNMENT
                ? "alloc" + element.plural() + "(" + length + ")"
                : "allocAligned" + element.plural() + "(" + length + ", " + alignment + ")";
    }

    Allocation array(Element element, long length, long alignment) {
        long bytes = bytesOf(element, length);
        world.enter(Call.ALLOC, Hooks.NO_PE, bytes);
        try {
            if (length < 0) {
                throw world.refuse(negative(describe(element, length, alignment), "length"));
            }
            if (alignment < 1 || alignment > JobLayout.MAX_ALIGNMENT || Long.bitCount(alignment) != 1) {
                throw world.refuse(new IllegalArgumentException(describe(element, length, alignment)
                        + ": the alignment must be a power of two from 1 to " + JobLayout.MAX_ALIGNMENT + " (16 MiB)"));
            }
            long effective = Math.max(alignment, DEFAULT_ALIGNMENT);
            world.setArgument(0, length);
            world.setArgument(1, effective);
            return grow(Fingerprint.of(Call.ALLOC, element, 0), bytes, effective, true, null);
        } finally {
            world.leave();
        }
    }

    Allocation resize(SymmetricArray<?> array, long length) {
        long bytes = bytesOf(array.element, length);
        world.enter(Call.RESIZE, Hooks.NO_PE, bytes);
        try {
            try {
                checkWhole("resize", array);
                if (length < 0) {
                    throw negative("resize(" + length + ")", "length");
                }
            } catch (RuntimeException e) {
                throw world.refuse(e);
            }
            world.setArgument(0, length);
            world.setArgument(1, array.place());
            return grow(
                    Fingerprint.of(Call.RESIZE, array.element, 0), bytes, DEFAULT_ALIGNMENT, true, array.allocation);
        } finally {
            world.leave();
        }
    }

    List<GlobalLock> locks(int count) {
        long bytes = Math.max(0, count) * TicketLock.BYTES;
        world.enter(Call.ALLOC_LOCKS, Hooks.NO_PE, bytes);
        try {
            if (count < 0) {
                throw world.refuse(negative("allocLocks(" + count + ")", "count"));
            }
            world.setArgument(0, count);
            if (count == 0) {
                world.meet();
                return List.of();
            }
            Allocation allocation = grow(Fingerprint.of(Call.ALLOC_LOCKS), bytes, TicketLock.BYTES, false, null);
            AtomicInteger siblings = new AtomicInteger(count);
            List<GlobalLock> locks = new ArrayList<>(count);
            for (int index = 0; index < count; index++) {
                locks.add(new GlobalLock(allocation, index, siblings));
            }
            return List.copyOf(locks);
        } finally {
            world.leave();
        }
    }

    StoreCounter counter() {
        world.enter(Call.ALLOC_COUNTER, Hooks.NO_PE, COUNTER_BYTES);
        try {
            Allocation allocation = grow(Fingerprint.of(Call.ALLOC_COUNTER), COUNTER_BYTES, COUNTER_BYTES, false, null);
            return new StoreCounter(
                    session, allocation, Self.offsetOf(0, allocation.block.displacement()), Self.HEAP_STRIDE);
        } finally {
            world.leave();
        }
    }

    void free(SymmetricArray<?> array) {
        free(array.bytes(), array.place(), () -> checkWhole("free", array), () -> release(array.allocation));
    }

    void free(GlobalLock lock) {
        free(TicketLock.BYTES, lock.place, lock::checkFreeable, () -> {
            lock.markFreed();
            if (lock.siblings.decrementAndGet() == 0) {
                release(lock.allocation);
            }
        });
    }

    void free(StoreCounter counter) {
        Allocation allocation = counter.allocation;
        if (allocation == null) {
            session.checkOpen("free");
            throw new IllegalStateException("free: the built-in counter cannot be freed, only an allocated one");
        }
        free(
                COUNTER_BYTES,
                allocation.block.displacement(),
                () -> counter.checkLive("free"),
                () -> release(allocation));
    }

    /** Ends the use of every allocation on this PE. The memory stays, for the other PEs. */
    synchronized void killAll() {
        for (Allocation allocation : live) {
            allocation.kill("closed");
        }
        live.clear();
    }

    private void free(long bytes, long place, Runnable check, Runnable release) {
        world.enter(Call.FREE, Hooks.NO_PE, bytes);
        try {
            try {
                check.run();
            } catch (RuntimeException e) {
                throw world.refuse(e);
            }
            world.setArgument(0, place);
            world.meet();
            release.run();
            world.finish();
        } finally {
            world.leave();
        }
    }

    /** Gets a new block, or the successor of an old one. The call's arguments have been set. */
    private Allocation grow(int fingerprint, long bytes, long alignment, boolean charged, @Nullable Allocation old) {
        Heap.Block block;
        try {
            block = old == null ? heap.plan(bytes, alignment, charged) : heap.planResize(old.block, bytes);
        } catch (HeapException e) {
            throw world.refuse(fingerprint, noRoom(world.describeNext(fingerprint), bytes, e));
        }
        world.meet(fingerprint);
        boolean inPlace = old != null && old.block.displacement() == block.displacement();
        long kept = old == null ? 0 : Math.min(old.block.bytes(), bytes);
        try {
            try {
                heap.back(block, inPlace ? kept : 0);
            } catch (HeapException e) {
                throw world.refuseToFinish(noRoom(world.describe(world.me), bytes, e));
            }
            if (old != null && !inPlace) {
                Memory.copy(
                        Self.offsetOf(Self.PE, old.block.displacement()),
                        Self.offsetOf(Self.PE, block.displacement()),
                        kept);
            }
            world.finish();
        } catch (OutOfSymmetricMemoryException e) {
            heap.abandon(block, inPlace ? Math.max(1, kept) : 0); // An empty block has a place too.
            world.finish();
            throw e;
        }
        if (old == null) {
            heap.commit(block);
        } else {
            forget(old, "resized; use the array that resize returned");
            heap.commitResize(old.block, block);
            world.finish();
        }
        return register(new Allocation(session, block));
    }

    private void release(Allocation allocation) {
        forget(allocation, "freed");
        heap.free(allocation.block);
    }

    private synchronized Allocation register(Allocation allocation) {
        session.checkOpen("alloc"); // Another thread may have closed the library meanwhile.
        live.add(allocation);
        return allocation;
    }

    private synchronized void forget(Allocation allocation, String fate) {
        allocation.kill(fate);
        live.remove(allocation);
    }

    /** Saturates, and no heap has room for that. */
    private static long bytesOf(Element element, long length) {
        return length > Long.MAX_VALUE >> element.shift ? Long.MAX_VALUE : Math.max(0, length) << element.shift;
    }

    private static void checkWhole(String call, SymmetricArray<?> array) {
        array.allocation.checkLive(call);
        if (!array.whole) {
            throw new IllegalStateException(
                    call + ": this is a slice or a view; call " + call + " on the array that was allocated");
        }
    }

    private static IllegalArgumentException negative(String call, String what) {
        return new IllegalArgumentException(call + ": the " + what + " must be 0 or more");
    }

    private static OutOfSymmetricMemoryException noRoom(String call, long bytes, HeapException cause) {
        return new OutOfSymmetricMemoryException(call + " needs "
                + (bytes == Long.MAX_VALUE ? "2^63 bytes or more" : Sizes.show(bytes)) + " on each PE: "
                + cause.getMessage());
    }
}
