package org.jshmem.internal.record;

import java.lang.reflect.RecordComponent;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The codec of a record class. A record may refer to its own class, so {@link CodecBuilder} completes it in steps. */
final class RecordCodec extends CompositeCodec implements Parts.Assembler {
    /** Ends the walk through a value that contains itself. */
    private static final int MOST_DEPTH = 1000;

    static final Object[] NO_REFERENCES = {};

    final Class<?> type;
    final int primitiveBytes;

    /** Stands for the signature in a message. Set once the codecs of all components are complete. */
    long tag;

    private final RecordComponent[] declared;
    private Codec[] references = {};
    private boolean immutable;

    /** Whether no component holds other values. Then the head is the whole record, which saves making its parts. */
    private boolean shallow;

    /** Generated on first use, since few of a sealed interface's records may be needed. A race is harmless. */
    private @Nullable Components components;

    RecordCodec(Class<?> type, RecordComponent[] declared) {
        this.type = type;
        this.declared = declared;
        int bytes = 0;
        for (RecordComponent component : declared) {
            bytes += component.getType().isPrimitive() ? Primitive.named(component.getType()).bytes : 0;
        }
        primitiveBytes = bytes;
    }

    /** Takes the codecs of the components that are not primitives. A record that can nest itself is never immutable. */
    void complete(List<Codec> codecs) {
        references = codecs.toArray(new Codec[0]);
        boolean allImmutable = true;
        shallow = true;
        for (Codec reference : references) {
            allImmutable &= reference.isImmutable();
            shallow &= !(reference instanceof CompositeCodec);
        }
        immutable = allImmutable;
    }

    /** Whether all components are primitives. */
    boolean isFlat() {
        return references.length == 0;
    }

    Components components() {
        Components generated = components;
        if (generated == null) {
            generated = ComponentsGenerator.of(type);
            components = generated;
        }
        return generated;
    }

    @Override
    @Nullable
    Parts writeHead(@Nullable Object value, Encoder out, @Nullable Parts outer) {
        int at = out.reserve(value == null ? 1 : 1 + primitiveBytes);
        Bytes.put(out.bytes(), at, value != null);
        if (value == null) {
            return null;
        }
        Components access = components();
        access.putPrimitives(value, out.bytes(), at + 1);
        for (int i = 0; shallow && i < references.length; i++) {
            references[i].write(access.reference(value, i), out);
        }
        return partsOf(out.call, value, outer);
    }

    @Override
    @Nullable
    Object readHead(Decoder in, @Nullable Parts outer) {
        if (!in.getBoolean()) {
            return null;
        }
        int at = in.take(primitiveBytes);
        @Nullable Object[] values = isFlat() ? NO_REFERENCES : new Object[references.length];
        if (!shallow) {
            Parts parts = new Parts(outer, this, references, values);
            parts.primitivesAt = at;
            return parts;
        }
        for (int i = 0; i < values.length; i++) {
            values[i] = references[i].read(in);
        }
        return components().construct(in.bytes, at, values);
    }

    @Override
    public Object assemble(Parts parts, Decoder in) {
        return components().construct(in.bytes, parts.primitivesAt, parts.values);
    }

    @Override
    long hashHead(long hash, Object value) {
        long sum = components().hashPrimitives(value, hash);
        for (int i = 0; shallow && i < references.length; i++) {
            sum = references[i].hash(sum, components().reference(value, i));
        }
        return sum;
    }

    @Override
    @Nullable
    Parts partsOf(String call, Object value, @Nullable Parts outer) {
        if (Parts.depthIn(outer) >= MOST_DEPTH) {
            throw tooDeep(call);
        }
        if (shallow) {
            return null;
        }
        @Nullable Object[] values = new Object[references.length];
        for (int i = 0; i < values.length; i++) {
            values[i] = components().reference(value, i);
        }
        return new Parts(outer, this, references, values);
    }

    @Override
    void describe(StringBuilder text, List<RecordCodec> spelled) {
        text.append(type.getSimpleName());
        int earlier = spelled.indexOf(this);
        if (earlier >= 0) {
            for (RecordCodec namesake : spelled.subList(0, earlier)) { // A prime tells records of one name apart.
                text.append(namesake.type.getSimpleName().equals(type.getSimpleName()) ? "'" : "");
            }
            return;
        }
        spelled.add(this);
        text.append('(');
        for (int i = 0, reference = 0; i < declared.length; i++) {
            text.append(i == 0 ? "" : ", ");
            if (declared[i].getType().isPrimitive()) {
                text.append(declared[i].getType().getName());
            } else {
                references[reference++].describe(text, spelled);
            }
            text.append(' ').append(declared[i].getName());
        }
        text.append(')');
    }

    @Override
    boolean isImmutable() {
        return immutable;
    }

    private IllegalArgumentException tooDeep(String call) {
        return new IllegalArgumentException(call + ": the value nests more than 1,000 records deep, or contains itself,"
                + " at a " + type.getName() + "; keep a long chain in a List, and refer to other records by number");
    }
}
