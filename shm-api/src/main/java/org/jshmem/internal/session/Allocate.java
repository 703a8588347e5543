package org.jshmem.internal.session;

import java.util.Objects;
import org.jshmem.OutOfSymmetricMemoryException;
import org.jshmem.heap.Heap;
import org.jshmem.heap.Memory;
import org.jshmem.heap.ThisPe;
import org.jshmem.heap.job.HeapException;
import org.jshmem.heap.job.Sizes;
import org.jshmem.internal.element.Element;
import org.jshmem.internal.listener.Listeners;
import org.jshmem.internal.memory.Allocation;
import org.jshmem.internal.observer.Observers;
import org.jshmem.internal.team.Collective;
import org.jshmem.internal.team.CollectiveKind;
import org.jshmem.internal.team.Fingerprint;
import org.jshmem.internal.team.TeamState;
import org.jspecify.annotations.Nullable;

/**
 * One call that gets a new block of the heap, or the successor of an old one. Its {@code check} sets the arguments.
 *
 * <p>Each PE checks the limits before the first rendezvous, while no PE is taking memory. It backs and zeroes its block
 * before the second, so that no peer's put is wiped, and so that all fail if one does. Whatever gives memory back ends
 * with a rendezvous, so that the next check finds it free.
 */
abstract class Allocate extends Collective {
    private final Heap heap;
    private final Allocations allocations;
    private final long bytes;
    private final long alignment;
    private final boolean charged;
    private final @Nullable Allocation old;
    private int fingerprint;
    private Element element = Element.BYTE;
    private @Nullable Allocation result;

    /** A block that is charged counts against the heap's cap. */
    Allocate(
            TeamState world,
            Heap heap,
            Allocations allocations,
            long bytes,
            long alignment,
            boolean charged,
            @Nullable Allocation old) {
        super(world);
        this.heap = heap;
        this.allocations = allocations;
        this.bytes = bytes;
        this.alignment = alignment;
        this.charged = charged;
        this.old = old;
    }

    final Allocation run(CollectiveKind kind, Element element) {
        return Objects.requireNonNull(runOrSkip(kind, element));
    }

    /** Returns null if a subclass's {@code execute} chose to allocate nothing. */
    final @Nullable Allocation runOrSkip(CollectiveKind kind, Element element) {
        fingerprint = Fingerprint.of(kind, element, 0);
        this.element = element;
        run(kind, Listeners.NO_PE, bytes);
        return result;
    }

    @Override
    protected long execute() {
        Heap.Block block;
        try {
            block = plan();
            if (ThisPe.OBSERVED) {
                Observers.OBSERVER.planning(charged ? element : null, bytes);
            }
        } catch (HeapException e) {
            throw round.refuse(fingerprint, noRoom(e));
        }
        round.agree(fingerprint);
        fill(block);
        if (old == null) {
            heap.commit(block);
        } else {
            allocations.forget(old, "resized; use the array that resize returned");
            heap.commitResize(old.block, block);
            round.sync();
        }
        result = allocations.register(block);
        return 0;
    }

    /** Chooses the block. Throws {@link HeapException} if there is no room. */
    Heap.Block plan() {
        return old == null ? heap.plan(bytes, alignment, charged) : heap.planResize(old.block, bytes);
    }

    /** Gives a planned block its memory and its first contents, or fails on all PEs. */
    private void fill(Heap.Block block) {
        boolean inPlace = old != null && old.displacement() == block.displacement();
        long kept = old == null ? 0 : Math.min(old.block.bytes(), bytes);
        try {
            try {
                heap.back(block, inPlace ? kept : 0);
                if (ThisPe.OBSERVED) {
                    Observers.OBSERVER.backing();
                }
            } catch (HeapException e) {
                throw round.refuseToContinue(noRoom(e));
            }
            if (old != null && !inPlace) {
                long from = ThisPe.offsetOf(ThisPe.NUMBER, old.displacement());
                Memory.copy(from, ThisPe.offsetOf(ThisPe.NUMBER, block.displacement()), kept);
            }
            round.sync();
        } catch (OutOfSymmetricMemoryException e) {
            heap.abandon(block, old == null ? null : old.block);
            round.sync();
            throw e;
        }
    }

    private OutOfSymmetricMemoryException noRoom(HeapException cause) {
        String where = ThisPe.JOB.where(ThisPe.NUMBER).strip();
        return new OutOfSymmetricMemoryException(round.describe(fingerprint) + " needs "
                + (bytes == Long.MAX_VALUE ? "2^63 bytes or more" : Sizes.show(bytes)) + " on each PE: "
                + (where.isEmpty() ? "" : where + ", ") + cause.getMessage());
    }
}
