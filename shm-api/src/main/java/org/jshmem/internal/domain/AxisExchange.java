package org.jshmem.internal.domain;

import java.util.ArrayList;
import java.util.List;
import org.jshmem.atomics.Peer;
import org.jshmem.heap.ThisPe;
import org.jshmem.internal.element.Element;
import org.jshmem.internal.grid.Box;
import org.jshmem.internal.grid.Layout;
import org.jshmem.internal.memory.Allocation;

/** Fills the two halos of one axis: from the neighbours, or from the block's own far side if the axis wraps uncut. */
final class AxisExchange {
    /** One end of the axis, with the indices of the <i>face</i> that goes to the neighbour and the halo that it fills. */
    private record Side(Neighbour neighbour, int face, int halo) {}

    /** All faces and halos of an axis have one form, on all PEs of a line along it. */
    private final Slab slab;

    private final Side[] sides;
    private final long slotRoom;

    private final boolean wrapsUncut;
    private final int lowFace;
    private final int highFace;

    /** From a face to the halo that it fills at the other end of the block. */
    private final int period;

    /** The box holds this PE's points, and those of the halos that earlier axes have filled. */
    AxisExchange(Decomposition grid, int axis, Box filled, Allocation allocation, ExchangeLayout layout) {
        Layout block = grid.layout(ThisPe.NUMBER);
        Box face = filled.with(axis, filled.start(axis), grid.halo(axis));
        int width = (int) (grid.halo(axis) * block.stride(axis));
        slab = new Slab(face, block);
        slotRoom = layout.slotBytes(axis) - ExchangeLayout.HEADER_BYTES;
        period = (int) (filled.count(axis) * block.stride(axis));
        lowFace = (int) block.indexOf(face);
        highFace = lowFace + period - width;
        wrapsUncut = grid.neighbour(ThisPe.NUMBER, axis, 1) == ThisPe.NUMBER;
        List<Side> linked = new ArrayList<>();
        for (int step = -1; step <= 1 && !wrapsUncut; step += 2) {
            int pe = grid.neighbour(ThisPe.NUMBER, axis, step);
            int first = step < 0 ? lowFace : highFace;
            if (pe != Decomposition.NO_PE) {
                linked.add(new Side(new Neighbour(pe, allocation, layout, axis, step), first, first + step * width));
            }
        }
        sides = linked.toArray(new Side[0]);
    }

    List<Neighbour> neighbours() {
        return List.of(sides).stream().map(Side::neighbour).toList();
    }

    /** The points of one field that go to each neighbour. */
    int facePoints() {
        return slab.points;
    }

    /** The call is a {@link MessageHeader} without its number. */
    void run(Element element, Object[] blocks, long call) {
        SlabCopier copier = SlabCopier.of(element);
        if (wrapsUncut) {
            for (Object block : blocks) {
                for (int plane : slab.planes) {
                    copier.wrap(slab, block, lowFace + plane, highFace + plane, period);
                }
            }
        } else if (sides.length > 0) {
            int perMessage = (int) (slotRoom / ((long) slab.points << element.shift));
            int from = 0;
            do { // Even no fields make a message, which shows a neighbour that it disagrees.
                int to = from + Math.min(perMessage, blocks.length - from);
                trade(copier, element.shift, blocks, from, to, call);
                from = to;
            } while (from < blocks.length);
        }
    }

    /** Tells the observer what {@link #run} reads and writes. */
    void observe(Object block) {
        if (wrapsUncut) {
            observe(block, lowFace, lowFace + period);
            observe(block, highFace, highFace - period);
        }
        for (Side side : sides) {
            observe(block, side.face, side.halo);
        }
    }

    private void observe(Object block, int face, int halo) {
        slab.observe("exchange", false, block, face);
        slab.observe("exchange", true, block, halo);
    }

    /** Sends one message to each side, with some of the fields, and then receives one from each. */
    private void trade(SlabCopier copier, int shift, Object[] blocks, int from, int to, long call) {
        long planeBytes = ((long) slab.rows * slab.rowLength) << shift;
        for (Side side : sides) {
            long start = side.neighbour.begin(call);
            long next = start;
            for (int field = from; field < to; field++) {
                for (int plane : slab.planes) {
                    copier.pack(slab, blocks[field], side.face + plane, next);
                    next += planeBytes;
                }
            }
            side.neighbour.send(next - start);
        }
        Peer.flush();
        for (Side side : sides) {
            long next = side.neighbour.receive();
            for (int field = from; field < to; field++) {
                for (int plane : slab.planes) {
                    copier.unpack(slab, blocks[field], side.halo + plane, next);
                    next += planeBytes;
                }
            }
        }
    }
}
