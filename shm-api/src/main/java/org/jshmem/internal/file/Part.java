package org.jshmem.internal.file;

import java.lang.foreign.MemorySegment;
import org.jshmem.internal.element.Element;
import org.jshmem.internal.memory.Region;
import org.jshmem.internal.observer.Observers;
import org.jshmem.internal.observer.Span;
import org.jspecify.annotations.Nullable;

/** One member's elements of a file. The members' parts lie end to end in team order, unless they are {@link GridPart}s. */
public interface Part {
    /** Throws if the part cannot be used. Every member then throws, and the team stays usable. */
    void check(String call);

    /** May be asked before {@link #check}, as may {@link #count}. */
    Element element();

    /** The number of elements. */
    long count();

    MemorySegment memory();

    /** Tells the observer that the call reads or writes the elements. Called only if there is an observer. */
    void observe(String call, boolean write);

    /** Elements of the job's file on this host. Null stays null, so that all members refuse it together. */
    static @Nullable Part of(@Nullable Region region) {
        return region == null ? null : new OfRegion(region);
    }

    /** The elements of a symmetric array. */
    record OfRegion(Region region) implements Part {
        @Override
        public void check(String call) {
            region.allocation.checkLive(call);
        }

        @Override
        public Element element() {
            return region.element;
        }

        @Override
        public long count() {
            return region.length;
        }

        @Override
        public MemorySegment memory() {
            return region.segment();
        }

        @Override
        public void observe(String call, boolean write) {
            Observers.OBSERVER.local(call, write, Span.of(region));
        }
    }

    /** The bytes of a Java array. */
    final class OfBytes implements Part {
        private final byte[] bytes;

        OfBytes(byte[] bytes) {
            this.bytes = bytes;
        }

        @Override
        public void check(String call) {}

        @Override
        public Element element() {
            return Element.BYTE;
        }

        @Override
        public long count() {
            return bytes.length;
        }

        @Override
        public MemorySegment memory() {
            return MemorySegment.ofArray(bytes);
        }

        @Override
        public void observe(String call, boolean write) {
            Observers.used(call, write, bytes, 0, bytes.length);
        }
    }
}
