package org.jshmem.internal.domain;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jshmem.CollectiveMismatchException;
import org.jshmem.Operation;
import org.jshmem.atomics.Peer;
import org.jshmem.heap.ThisPe;
import org.jshmem.internal.element.Element;
import org.jshmem.internal.grid.Box;
import org.jshmem.internal.listener.Listeners;
import org.jshmem.internal.memory.Allocation;
import org.jspecify.annotations.Nullable;

/**
 * A domain's halo exchange. It takes one axis after another, and each axis's faces include the halos that are already
 * filled. So edges and corners arrive in several hops, and a PE meets only two neighbours for each axis. The last axis
 * goes first, since its faces are the most scattered in memory and are then the smallest.
 */
final class Exchange {
    private final Allocation allocation;
    private final int blockLength;
    private final AxisExchange[] axes;

    /** For each message of a call, its target and the points of one field. */
    private final Neighbour[] neighbours;

    private final int[] pointsSent;
    private final long allPointsSent;

    /** Taking it acquires this object's state from the thread that last released it. */
    private final AtomicBoolean busy = new AtomicBoolean();

    /** Spares the call with one block an array. */
    private final Object[] single = new Object[1];

    /** Refused calls count too, so that a PE which goes on after one cannot take another step's halos in silence. */
    private long calls;

    private @Nullable Throwable brokenBy;

    Exchange(Decomposition grid, Allocation allocation, ExchangeLayout layout) {
        this.allocation = allocation;
        blockLength = (int) grid.withHalos(ThisPe.NUMBER).points();
        List<AxisExchange> steps = new ArrayList<>();
        List<Neighbour> targets = new ArrayList<>();
        pointsSent = new int[2 * grid.shape.axes()];
        long total = 0;
        Box filled = grid.box(ThisPe.NUMBER);
        for (int axis = filled.axes() - 1; axis >= 0; axis--) {
            if (grid.halo(axis) == 0) {
                continue;
            }
            AxisExchange step = new AxisExchange(grid, axis, filled, allocation, layout);
            steps.add(step);
            for (Neighbour neighbour : step.neighbours()) {
                pointsSent[targets.size()] = step.facePoints();
                total += step.facePoints();
                targets.add(neighbour);
            }
            // A halo beyond a border is the program's, and so is not passed on.
            long below = grid.neighbour(ThisPe.NUMBER, axis, -1) == Decomposition.NO_PE ? 0 : grid.halo(axis);
            long above = grid.neighbour(ThisPe.NUMBER, axis, 1) == Decomposition.NO_PE ? 0 : grid.halo(axis);
            filled = filled.with(axis, filled.start(axis) - below, below + filled.count(axis) + above);
        }
        axes = steps.toArray(new AxisExchange[0]);
        neighbours = targets.toArray(new Neighbour[0]);
        allPointsSent = total;
    }

    boolean isBusy() {
        return busy.get();
    }

    /** Exchanges the one block if {@code blocks} is null. Tolerates null, which it refuses. */
    void run(Element element, @Nullable Object block, Object @Nullable [] blocks) {
        allocation.checkLive("exchange");
        long pointBytes = (blocks == null ? 1L : blocks.length) << element.shift;
        boolean notified = Listeners.before(Operation.EXCHANGE, Listeners.NO_PE, allPointsSent * pointBytes);
        try {
            runAlone(element, block, blocks);
        } finally {
            Listeners.after(notified, Operation.EXCHANGE, Listeners.NO_PE, allPointsSent * pointBytes);
        }
        for (int i = 0; notified && i < neighbours.length; i++) {
            Listeners.sentPart(Operation.DOMAIN_PART, neighbours[i].pe, pointsSent[i] * pointBytes);
        }
    }

    @SuppressWarnings("NullAway") // The check refuses a null block, and none is left in the array afterwards.
    private void runAlone(Element element, @Nullable Object block, Object @Nullable [] blocks) {
        if (!busy.compareAndSet(false, true)) {
            throw new IllegalStateException("exchange: another thread of this PE is in an exchange on this domain; let"
                    + " one thread call, or give each thread a domain of its own");
        }
        allocation.epoch.pin(); // The next init waits for this thread, which may be writing to a neighbour's heap.
        try {
            single[0] = block;
            Object[] fields = Objects.requireNonNullElse(blocks, single);
            calls++;
            check(fields);
            fillHalos(element, fields);
        } finally {
            single[0] = null; // Or the domain would keep the program's array from being collected.
            busy.setRelease(false);
            allocation.epoch.unpin();
        }
    }

    private void check(Object[] fields) {
        allocation.checkLive("exchange");
        if (brokenBy != null) {
            String what = brokenBy instanceof CollectiveMismatchException ? "a mismatch" : "a deadlock or an error";
            throw new IllegalStateException("exchange: this domain's exchange is unusable after " + what, brokenBy);
        }
        for (Object field : fields) {
            Block.check("exchange", field, blockLength);
        }
    }

    private void fillHalos(Element element, Object[] fields) {
        long call = MessageHeader.ofCall(calls, element, fields.length);
        try {
            for (AxisExchange axis : axes) {
                for (int field = 0; ThisPe.OBSERVED && field < fields.length; field++) {
                    axis.observe(fields[field]);
                }
                axis.run(element, fields, call);
            }
        } catch (Throwable e) {
            brokenBy = e; // First, since a plain store works even with no stack or memory left.
            giveUp(e);
            throw e;
        }
    }

    /** After a close the neighbours' memory may belong to the next epoch, and they see that this PE has left. */
    private void giveUp(Throwable cause) {
        if (allocation.isLive()) {
            for (Neighbour neighbour : neighbours) {
                neighbour.giveUp(cause);
            }
            Peer.flush();
        }
    }
}
