package org.jshmem.internal.file;

import java.lang.foreign.MemorySegment;
import org.jshmem.internal.element.Element;
import org.jshmem.internal.memory.Region;
import org.jshmem.internal.observer.Observers;
import org.jshmem.internal.observer.Span;

/**
 * A PE's share of a global array.
 *
 * @param elements where the share lies
 * @param observed the share as the observer knows it
 */
public record SharePart(Region elements, Region observed) implements Part {
    @Override
    public void check(String call) {
        elements.allocation.checkLive(call);
    }

    @Override
    public Element element() {
        return elements.element;
    }

    @Override
    public long count() {
        return elements.length;
    }

    @Override
    public MemorySegment memory() {
        return elements.segment();
    }

    @Override
    public void observe(String call, boolean write) {
        Observers.OBSERVER.local(call, write, Span.of(observed));
    }
}
