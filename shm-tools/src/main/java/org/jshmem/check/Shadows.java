package org.jshmem.check;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jshmem.heap.Allocator;
import org.jshmem.heap.Headroom;
import org.jshmem.heap.Shares;
import org.jshmem.heap.job.HeapException;
import org.jshmem.heap.job.Sizes;
import org.jshmem.internal.element.Element;
import org.jspecify.annotations.Nullable;

/**
 * Gives each allocation its shadow. All PEs make the same calls in the same order, within the world's collectives, and so
 * agree on the places. Each PE backs and clears the cells of its own copy.
 */
final class Shadows {
    /** A smaller request is within what {@link Headroom} holds back, and not worth a look at the limits. */
    private static final long WORTH_A_LOOK = Sizes.MIB;

    private final CheckFile file;
    private final Detector detector;
    private final Supplier<Headroom> headroom;
    private final int me;
    private final int pes;
    private final Allocator allocator;

    /** Whether each is an array's. */
    private final Map<Shadow, Boolean> live = new HashMap<>();

    private final List<Shadow> freed = new ArrayList<>();
    private @Nullable Shadow planned;
    private boolean plannedForArray;

    Shadows(CheckFile file, Detector detector, Supplier<Headroom> headroom, int me) {
        this.file = file;
        this.detector = detector;
        this.headroom = headroom;
        this.me = me;
        pes = file.layout.pes();
        allocator = new Allocator(2 * file.layout.capacity());
    }

    /** The shadow of the built-in store counter. */
    Shadow counter() {
        return new Shadow(
                file.ofPe(0, CheckLayout.COUNTER_CELL), CheckLayout.PE_BYTES, 3, Element.LONG, Long.BYTES, "", null);
    }

    /** The type is null for a block of the library's own, whose words are longs. */
    synchronized void plan(@Nullable Element type, long bytes, String site) {
        if (planned != null) {
            file.release(planned.cell(me, 0), planned.stride()); // Another PE had no room for the last one.
            planned = null;
        }
        Element element = type == null ? Element.LONG : type;
        long each = Shadow.bytesFor(element, bytes);
        long place = allocator.find(each * pes, Allocator.GRAIN);
        if (place == Allocator.NO_ROOM || each >= WORTH_A_LOOK) {
            Headroom room = headroom.get();
            if (place == Allocator.NO_ROOM || each + bytes > room.bytes() / pes) {
                throw noRoom(each, room.limit() + " has " + Sizes.show(room.bytes()) + " free for " + pes + " PEs");
            }
        }
        planned = Shadow.at(file.base + file.layout.shadows() + place, element, bytes, site);
        plannedForArray = type != null;
    }

    synchronized void back() {
        Shadow shadow = Objects.requireNonNull(planned);
        try {
            file.back(shadow.cell(me, 0), shadow.stride());
        } catch (IOException e) {
            file.release(shadow.cell(me, 0), shadow.stride());
            throw noRoom(shadow.stride(), "the heap's file system refused that (" + e.getMessage() + ")");
        }
    }

    /** The shares are null unless the block is a global array's. */
    synchronized Shadow commit(@Nullable Shares shares) {
        Shadow shadow = Objects.requireNonNull(planned).with(shares);
        planned = null;
        allocator.take(placeOf(shadow), placeOf(shadow) + shadow.stride() * pes);
        live.put(shadow, plannedForArray);
        return shadow;
    }

    /** Marks a shadow for {@link #sweep}. */
    synchronized void free(Shadow shadow) {
        freed.add(shadow);
    }

    /** Ends the freed shadows, once this PE is ordered after every other's call to free them. */
    synchronized void sweep(Supplier<Origin> free) {
        for (Shadow shadow : freed) {
            end(shadow, Boolean.TRUE.equals(live.remove(shadow)) ? free.get() : null);
        }
        freed.clear();
    }

    /** Ends them all, when every PE has closed. */
    synchronized void reset() {
        live.keySet().forEach(shadow -> end(shadow, null));
        live.clear();
        freed.clear();
    }

    private void end(Shadow shadow, @Nullable Origin free) {
        detector.clear(shadow, free);
        file.release(shadow.cell(me, 0), shadow.stride());
        allocator.give(placeOf(shadow), placeOf(shadow) + shadow.stride() * pes);
    }

    private long placeOf(Shadow shadow) {
        return shadow.address() - file.base - file.layout.shadows();
    }

    private static HeapException noRoom(long bytes, String limit) {
        return new HeapException("the race checker needs " + Sizes.show(bytes) + " more on each, and " + limit
                + ": check a smaller problem, or run without --check");
    }
}
