package org.jshmem.internal.record;

import org.jspecify.annotations.Nullable;

/** The components or elements of one value, while a {@link CompositeCodec} goes through them: a frame of its stack. */
final class Parts {
    /** The codec that makes a value of the parts that were read. */
    interface Assembler {
        Object assemble(Parts parts, Decoder in);
    }

    /** The parts of the enclosing value; null at the top. */
    final @Nullable Parts outer;

    final Assembler assembler;
    final @Nullable Object[] values;

    /** The number of records that enclose these parts. */
    final int depth;

    /** The index of the first part that is not done. */
    int next;

    /** Where the primitive components of a record that is being read lie. */
    int primitivesAt;

    /** One for each part, or one for all. */
    private final Codec[] codecs;

    Parts(@Nullable Parts outer, Assembler assembler, Codec[] codecs, @Nullable Object[] values) {
        this.outer = outer;
        this.assembler = assembler;
        this.codecs = codecs;
        this.values = values;
        depth = depthIn(outer) + (assembler instanceof RecordCodec ? 1 : 0);
    }

    static int depthIn(@Nullable Parts parts) {
        return parts == null ? 0 : parts.depth;
    }

    boolean isDone() {
        return next == values.length;
    }

    Codec nextCodec() {
        return codecs[codecs.length == 1 ? 0 : next];
    }
}
