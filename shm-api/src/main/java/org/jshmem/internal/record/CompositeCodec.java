package org.jshmem.internal.record;

import org.jspecify.annotations.Nullable;

/**
 * The codec of values that hold others. A value is a <i>head</i>, such as a list's length, and then its {@link Parts}.
 * The walks keep their stack in the heap: recursion through 1,000 records overflows a thread's default stack once the
 * JIT has inlined the accesses into each frame.
 */
abstract class CompositeCodec extends Codec {
    /** Writes a value's head. Returns the parts that are still to be written, if any. */
    abstract @Nullable Parts writeHead(@Nullable Object value, Encoder out, @Nullable Parts outer);

    /** Reads a value's head. Returns the value if that was all; otherwise empty {@link Parts} to read into. */
    abstract @Nullable Object readHead(Decoder in, @Nullable Parts outer);

    /** Adds to a hash what {@link #partsOf} leaves out. */
    abstract long hashHead(long hash, Object value);

    abstract @Nullable Parts partsOf(String call, Object value, @Nullable Parts outer);

    @Override
    final void write(@Nullable Object value, Encoder out) {
        Parts parts = writeHead(value, out, null);
        if (parts != null) {
            writeParts(parts, out);
        }
    }

    @Override
    final @Nullable Object read(Decoder in) {
        Object head = readHead(in, null);
        return head instanceof Parts parts ? readParts(parts, in) : head;
    }

    @Override
    final long hashContent(long hash, Object value) {
        long sum = hashHead(hash, value);
        Parts parts = partsOf("owner", value, null);
        while (parts != null) {
            if (parts.isDone()) {
                parts = parts.outer;
                continue;
            }
            Codec codec = parts.nextCodec();
            Object part = parts.values[parts.next++];
            if (part != null && codec instanceof CompositeCodec composite) {
                sum = composite.hashHead(sum, part);
                Parts inner = composite.partsOf("owner", part, parts);
                parts = inner != null ? inner : parts;
            } else {
                sum = codec.hash(sum, part);
            }
        }
        return sum;
    }

    private static void writeParts(Parts top, Encoder out) {
        Parts parts = top;
        while (parts != null) {
            if (parts.isDone()) {
                parts = parts.outer;
                continue;
            }
            Codec codec = parts.nextCodec();
            Object part = parts.values[parts.next++];
            if (codec instanceof CompositeCodec composite) {
                Parts inner = composite.writeHead(part, out, parts);
                parts = inner != null ? inner : parts;
            } else {
                codec.write(part, out);
            }
        }
    }

    private static @Nullable Object readParts(Parts top, Decoder in) {
        Parts parts = top;
        while (true) {
            Object part;
            if (parts.isDone()) {
                part = parts.assembler.assemble(parts, in);
                if (parts.outer == null) {
                    return part;
                }
                parts = parts.outer;
            } else {
                Codec codec = parts.nextCodec();
                part = codec instanceof CompositeCodec composite ? composite.readHead(in, parts) : codec.read(in);
            }
            if (part instanceof Parts inner) {
                parts = inner;
            } else {
                parts.values[parts.next++] = part;
            }
        }
    }
}
