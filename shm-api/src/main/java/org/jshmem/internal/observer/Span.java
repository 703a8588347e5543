package org.jshmem.internal.observer;

import org.jshmem.internal.memory.Region;

/**
 * The elements on one side of a bulk call: equal blocks at equal distances.
 *
 * @param array a {@link Region}, a Java array, or a segment, whose elements are then those of the other side
 */
public record Span(Object array, long from, long stride, long blockLength, long blocks) {
    public static Span of(Object array, long from, long count) {
        return new Span(array, from, count, count, 1);
    }

    public static Span of(Region array) {
        return of(array, 0, array.length);
    }
}
