package org.jshmem.check;

import static org.jshmem.check.Origin.NO_LANE;
import static org.jshmem.check.Origin.NO_PEER;

import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jshmem.heap.ThisPe;
import org.jshmem.internal.element.Element;
import org.jshmem.internal.memory.Allocation;
import org.jshmem.internal.memory.Region;
import org.jshmem.internal.observer.Span;

/** Turns the library's regions, spans and source lines into the detector's shadows, bytes and origins. */
final class Accesses {
    private static final int BATCH = 256;

    private final Detector detector;

    @SuppressWarnings("UnusedVariable") // Keeps the JIT from dropping the loads that fetch a batch's cells.
    private long fetched;

    Accesses(Detector detector) {
        this.detector = detector;
    }

    static Shadow shadowOf(Allocation allocation) {
        return ((OwnCopy) Objects.requireNonNull(allocation.observed)).shadow();
    }

    /** The PE that holds the region. An empty region may start at a heap's end, so the allocation's start decides. */
    static int homeOf(Region array) {
        return (int) ((array.offset() - ThisPe.offsetOf(0, array.allocation.displacement())) / ThisPe.HEAP_STRIDE);
    }

    /** For the words of locks and mailboxes, which cannot race. */
    static Origin ofLibrary(Detector detector, Mode mode) {
        return detector.origin(new Origin.Description("", "", mode, Element.LONG, 0, NO_LANE, NO_PEER));
    }

    /** The origin of an access by the call that this thread is in. */
    Origin origin(String call, Mode mode, Element element, int context, int lane, int peer) {
        return origin(Site.current(), call, mode, element, context, lane, peer);
    }

    Origin origin(Site site, String call, Mode mode, Element element, int context, int lane, int peer) {
        Origin origin = site.last[mode.kind()];
        if (origin == null || !origin.description().is(call, mode, element, context, lane, peer)) {
            origin = detector.origin(new Origin.Description(call, site.text, mode, element, context, lane, peer));
            site.last[mode.kind()] = origin;
        }
        return origin;
    }

    /** The type of a plain access does not matter, so one origin serves all of a line's arrays. */
    Origin ofGetOrSet(Site site, boolean get) {
        Origin origin =
                origin(site, get ? "get" : "set", get ? Mode.LOAD : Mode.STORE, Element.BYTE, 0, NO_LANE, NO_PEER);
        if (get) {
            site.get = origin;
        } else {
            site.set = origin;
        }
        return origin;
    }

    void element(Region array, long index, Origin origin) {
        int home = homeOf(array);
        detector.access(shadowOf(array.allocation), home, at(array, home, index), 1 << array.element.shift, origin);
    }

    void acquire(Region array, long index) {
        int home = homeOf(array);
        detector.acquire(shadowOf(array.allocation), home, at(array, home, index), 1 << array.element.shift);
    }

    void allowRaces(Region array) {
        long from = at(array, homeOf(array), 0);
        detector.allowRaces(shadowOf(array.allocation), from, from + array.bytes());
    }

    /** Plain loads or stores. */
    void blocking(String call, boolean write, Span span) {
        if (span.array() instanceof Region || detector.hasPendingBuffers()) {
            Element element = span.array() instanceof Region region ? region.element : Element.BYTE;
            span(span, origin(call, write ? Mode.STORE : Mode.LOAD, element, 0, NO_LANE, NO_PEER));
        }
    }

    void span(Span span, Origin origin) {
        if (span.blockLength() == 0) {
            return;
        }
        synchronized (detector) {
            if (span.array() instanceof Region array) {
                int home = homeOf(array);
                Shadow shadow = shadowOf(array.allocation);
                detector.begin(origin, home);
                for (long block = 0; block < span.blocks(); block++) {
                    long at = at(array, home, span.from() + block * span.stride());
                    detector.stamp(shadow, home, at, span.blockLength() << array.element.shift, origin);
                }
                detector.end(origin);
            } else {
                detector.begin(origin, origin.pe());
                for (long block = 0; block < span.blocks(); block++) {
                    long from = span.from() + block * span.stride();
                    detector.useBuffer(range(span.array(), from, span.blockLength()), origin);
                }
            }
        }
    }

    /** The array is this PE's copy. */
    void batch(Region array, int[] pes, long[] indices, int count, Origin origin) {
        Shadow shadow = shadowOf(array.allocation);
        int shift = array.element.shift;
        String call = origin.description().call();
        synchronized (detector) {
            detector.begin(origin, origin.pe());
            try {
                for (int from = 0, to; from < count; from = to) {
                    to = from + Math.min(BATCH, count - from);
                    for (int i = from; i < to; i++) { // Loads that nothing waits for, so that the cache misses overlap.
                        int pe = pes[i];
                        fetched += Raw.get(shadow.cell(pe, checkedAt(array, call, pe, indices[i])));
                    }
                    for (int i = from; i < to; i++) {
                        int pe = pes[i];
                        detector.stamp(shadow, pe, checkedAt(array, call, pe, indices[i]), 1 << shift, origin);
                    }
                }
            } finally {
                detector.end(origin);
            }
        }
    }

    /** Checks a batch's element again, since another thread may change the caller's arrays. */
    private static long checkedAt(Region array, String call, int pe, long index) {
        array.checkIndexOn(call, pe, index, array.element.shift);
        return at(array, ThisPe.NUMBER, index);
    }

    /** The byte of its allocation at which an element starts. */
    private static long at(Region array, int home, long index) {
        return ((array.first + index) << array.element.shift) - ThisPe.offsetOf(home, array.allocation.displacement());
    }

    private static Buffers.Range range(Object buffer, long from, long count) {
        if (buffer instanceof MemorySegment segment) { // Always used whole. A heap segment's address is in its array.
            Object array = segment.heapBase().orElse(segment.isNative() ? Buffers.NATIVE : segment);
            return new Buffers.Range(array, shiftOf(array), segment.address(), segment.address() + segment.byteSize());
        }
        int shift = shiftOf(buffer);
        return new Buffers.Range(buffer, shift, from << shift, (from + count) << shift);
    }

    private static int shiftOf(Object array) {
        return switch (array) {
            case long[] _, double[] _ -> 3;
            case int[] _, float[] _ -> 2;
            case short[] _, char[] _ -> 1;
            default -> 0;
        };
    }
}
