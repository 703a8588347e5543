package org.jshmem.internal.session;

import java.util.HashSet;
import java.util.Set;
import org.jshmem.atomics.sync.TeamHosts;
import org.jshmem.atomics.sync.TicketLock;
import org.jshmem.heap.Heap;
import org.jshmem.heap.Shares;
import org.jshmem.heap.ThisPe;
import org.jshmem.heap.job.JobLayout;
import org.jshmem.internal.element.Element;
import org.jshmem.internal.listener.Listeners;
import org.jshmem.internal.memory.Allocation;
import org.jshmem.internal.memory.Region;
import org.jshmem.internal.observer.Observers;
import org.jshmem.internal.team.Collective;
import org.jshmem.internal.team.CollectiveKind;
import org.jshmem.internal.team.Fingerprint;
import org.jshmem.internal.team.TeamState;
import org.jshmem.internal.team.TextArguments;
import org.jshmem.internal.waiting.ByteCounter;
import org.jspecify.annotations.Nullable;

/** Allocating, resizing and freeing, as collectives of the world, and the allocations that are live. */
public final class Allocations {
    private final TeamState world;
    private final Heap heap;
    private final Set<Allocation> live = new HashSet<>();

    Allocations(TeamState world, Heap heap) {
        this.world = world;
        this.heap = heap;
    }

    /** The hosts of all PEs, for the objects that keep a copy of some words on each host. */
    public TeamHosts hosts() {
        return world.hosts;
    }

    public Region array(Element element, long length, long alignment) {
        long effective = Math.max(alignment, Allocation.DEFAULT_ALIGNMENT);
        Allocate call = new Allocate(world, heap, this, bytesOf(element, length), effective, true, null) {
            @Override
            protected void check() {
                if (length < 0) {
                    throw negative(Fingerprint.describeAllocation(element, length, alignment), "length");
                }
                if (alignment < 1 || alignment > JobLayout.MAX_ALIGNMENT || Long.bitCount(alignment) != 1) {
                    throw new IllegalArgumentException(Fingerprint.describeAllocation(element, length, alignment)
                            + ": the alignment must be a power of two from 1 to " + JobLayout.MAX_ALIGNMENT
                            + " (16 MiB)");
                }
                round.setArgument(0, length);
                round.setArgument(1, effective);
            }
        };
        return Region.of(call.run(CollectiveKind.ALLOC, element), element);
    }

    /** The block of a global array, which has its {@link Shares}. */
    public Allocation global(Element element, long length) {
        Shares shares = new Shares(Math.max(0, length), element.shift, world.size);
        Allocate call = new Allocate(world, heap, this, shares.largestShareBytes(), 1, true, null) {
            @Override
            protected void check() {
                if (length < 0) {
                    throw negative(Fingerprint.describeGlobalAllocation(element, length), "length");
                }
                round.setArgument(0, length);
            }

            @Override
            Heap.Block plan() {
                return heap.planGlobal(shares);
            }
        };
        return call.run(CollectiveKind.ALLOC_GLOBAL, element);
    }

    /** An array that is not whole, but a slice or a view, is refused. */
    public Region resize(Region array, boolean whole, long length) {
        long bytes = bytesOf(array.element, length);
        Allocate call = new Allocate(world, heap, this, bytes, Allocation.DEFAULT_ALIGNMENT, true, array.allocation) {
            @Override
            protected void check() {
                checkWhole("resize", array, whole);
                if (length < 0) {
                    throw negative("resize(" + length + ")", "length");
                }
                round.setArgument(0, length);
                round.setArgument(1, array.displacement());
            }
        };
        return Region.of(call.run(CollectiveKind.RESIZE, array.element), array.element);
    }

    /** Returns a block for that many locks, or null for none. */
    public @Nullable Allocation locks(int count) {
        long bytes = Math.max(0, count) * TicketLock.BYTES;
        Allocate call = new Allocate(world, heap, this, bytes, TicketLock.BYTES, false, null) {
            @Override
            protected void check() {
                if (count < 0) {
                    throw negative("allocLocks(" + count + ")", "count");
                }
                round.setArgument(0, count);
            }

            @Override
            protected long execute() {
                if (count > 0) {
                    return super.execute();
                }
                round.agree();
                return 0;
            }
        };
        return call.runOrSkip(CollectiveKind.ALLOC_LOCKS, Element.BYTE);
    }

    public Allocation counter() {
        return block(CollectiveKind.ALLOC_COUNTER, ByteCounter.BYTES, ByteCounter.BYTES, 0, () -> {});
    }

    /**
     * Allocates a zeroed block for the library's own use, which does not count against the heap's cap.
     *
     * @param argument what the members must agree on, if that kind of call has an argument
     * @param check throws if this member's arguments are wrong
     */
    public Allocation block(CollectiveKind kind, long bytes, long alignment, long argument, Runnable check) {
        Allocate call = new Allocate(world, heap, this, bytes, alignment, false, null) {
            @Override
            protected void check() {
                check.run();
                round.setArgument(0, argument);
            }
        };
        return call.run(kind, Element.BYTE);
    }

    /** As the other {@code block}, for arguments that fit no word. The members agree on them as text. */
    public Allocation block(CollectiveKind kind, long bytes, long alignment, String arguments, Runnable check) {
        Allocate call = new Allocate(world, heap, this, bytes, alignment, false, null) {
            @Override
            protected void check() {
                check.run();
            }

            @Override
            protected long execute() {
                TextArguments.agree(team, Fingerprint.of(kind), arguments);
                return super.execute();
            }
        };
        return call.run(kind, Element.BYTE);
    }

    public void free(Region array, boolean whole) {
        free(
                array.bytes(),
                array.displacement(),
                () -> checkWhole("free", array, whole),
                () -> release(array.allocation));
    }

    public void free(Allocation block) {
        free(block.block.bytes(), block.displacement(), () -> block.checkLive("free"), () -> release(block));
    }

    /**
     * Frees an object once every PE has called. It ends with a rendezvous, so that the next allocation finds the
     * memory free on all.
     */
    public void free(long bytes, long displacement, Runnable check, Runnable release) {
        new Collective(world) {
            void run() {
                run(CollectiveKind.FREE, Listeners.NO_PE, bytes);
            }

            @Override
            protected void check() {
                check.run();
            }

            @Override
            protected long execute() {
                round.setArgument(0, displacement);
                round.agree();
                release.run();
                round.sync();
                return 0;
            }
        }.run();
    }

    /** For use within a {@code free}. */
    public void release(Allocation allocation) {
        forget(allocation, "freed");
        heap.free(allocation.block);
    }

    /** Ends the use of every allocation on this PE. The memory stays, for the other PEs. */
    synchronized void killAll() {
        for (Allocation allocation : live) {
            allocation.kill("closed");
        }
        live.clear();
    }

    synchronized Allocation register(Heap.Block block) {
        world.epoch.checkOpen("alloc"); // Another thread may have closed the library meanwhile.
        Allocation allocation = new Allocation(world.epoch, block);
        live.add(allocation);
        if (ThisPe.OBSERVED) {
            Observers.OBSERVER.allocated(allocation);
        }
        return allocation;
    }

    synchronized void forget(Allocation allocation, String fate) {
        if (ThisPe.OBSERVED) {
            Observers.OBSERVER.freeing(allocation);
        }
        allocation.kill(fate);
        live.remove(allocation);
    }

    /** Saturates, and no heap has room for that. */
    private static long bytesOf(Element element, long length) {
        return length > Long.MAX_VALUE >> element.shift ? Long.MAX_VALUE : Math.max(0, length) << element.shift;
    }

    private static void checkWhole(String call, Region array, boolean whole) {
        array.allocation.checkLive(call);
        if (!whole) {
            throw new IllegalStateException(
                    call + ": this is a slice or a view; call " + call + " on the array that was allocated");
        }
    }

    private static IllegalArgumentException negative(String call, String what) {
        return new IllegalArgumentException(call + ": the " + what + " must be 0 or more");
    }
}
