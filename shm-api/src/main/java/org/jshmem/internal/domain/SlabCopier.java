package org.jshmem.internal.domain;

import org.jshmem.internal.element.Element;

/** The typed loops of an exchange. A {@code block} is a Java array of the type, and the callers have checked its length. */
abstract class SlabCopier {
    /** Up to this length a loop across the rows is faster than a bulk copy of each. */
    static final int SHORT_ROW = 4;

    /** A switch, so that a program loads only the classes of the types that it uses. */
    static SlabCopier of(Element element) {
        return switch (element) {
            case BYTE -> ByteSlabCopier.INSTANCE;
            case SHORT -> ShortSlabCopier.INSTANCE;
            case INT -> IntSlabCopier.INSTANCE;
            case LONG -> LongSlabCopier.INSTANCE;
            case FLOAT -> FloatSlabCopier.INSTANCE;
            case DOUBLE -> DoubleSlabCopier.INSTANCE;
        };
    }

    /** Copies the plane that starts at an index to an offset of the job's file, without gaps. */
    abstract void pack(Slab slab, Object block, int first, long offset);

    /** The reverse of {@link #pack}. */
    abstract void unpack(Slab slab, Object block, int first, long offset);

    /**
     * Copies the plane at {@code low} forwards by a distance, and the plane at {@code high} backwards by as much. One pass
     * does both, since along the last axis the two share their cache lines.
     */
    abstract void wrap(Slab slab, Object block, int low, int high, int distance);
}
