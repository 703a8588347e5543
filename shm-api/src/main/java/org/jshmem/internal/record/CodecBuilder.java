package org.jshmem.internal.record;

import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Builds the codecs of one type and of all that it can hold. So a type that cannot travel is refused at once. */
final class CodecBuilder {
    /** A method handle takes 255 slots, of which a constructor's needs two. A long or a double takes two. */
    private static final int MOST_SLOTS = 253;

    private final Map<Class<?>, RecordCodec> records = new HashMap<>();
    private final Map<Class<?>, SealedCodec> interfaces = new HashMap<>();

    private CodecBuilder() {}

    /**
     * Returns the codec of a record, a sealed interface, {@code String} or a box.
     *
     * @throws IllegalArgumentException if the type is none of these, or can hold one that cannot travel
     */
    static Codec build(Class<?> type) {
        if (!type.isRecord() && !isSealedInterface(type) && type != String.class && Primitive.boxedAs(type) == null) {
            throw new IllegalArgumentException(type.getTypeName() + " is not a record, a sealed interface of records,"
                    + " String or a box such as Long; make it a component of a record");
        }
        CodecBuilder builder = new CodecBuilder();
        Codec codec = builder.codecOf(type, null);
        for (RecordCodec record : builder.records.values()) {
            record.tag = Signatures.register(Signatures.of(record));
        }
        return codec;
    }

    /** The component is the one that declares the type, for messages. */
    private Codec codecOf(Type type, @Nullable RecordComponent component) {
        if (type instanceof WildcardType wildcard) {
            return codecOf(wildcard.getUpperBounds()[0], component);
        }
        if (type instanceof TypeVariable<?>) {
            throw cannotTravel(type, component);
        }
        if (type instanceof GenericArrayType array) {
            Type element = array.getGenericComponentType();
            return new SequenceCodec(codecOf(element, component), erasure(element));
        }
        if (type instanceof ParameterizedType list && list.getRawType() == List.class) {
            return new SequenceCodec(codecOf(list.getActualTypeArguments()[0], component), null);
        }
        Class<?> plain = erasure(type);
        Primitive boxed = Primitive.boxedAs(plain);
        if (boxed != null) {
            return new BoxCodec(boxed);
        }
        if (plain == String.class) {
            return new StringCodec();
        }
        if (plain.isEnum()) {
            return new EnumCodec(plain);
        }
        if (plain.isArray()) {
            Class<?> element = plain.getComponentType();
            return element.isPrimitive()
                    ? new PrimitiveArrayCodec(Primitive.named(element))
                    : new SequenceCodec(codecOf(element, component), element);
        }
        if (plain.isRecord()) {
            return recordCodec(plain);
        }
        if (isSealedInterface(plain)) {
            return sealedCodec(plain);
        }
        throw cannotTravel(type, component);
    }

    private RecordCodec recordCodec(Class<?> type) {
        RecordCodec known = records.get(type);
        if (known != null) {
            return known;
        }
        RecordComponent[] components = type.getRecordComponents();
        checkReachable(type, components);
        RecordCodec codec = new RecordCodec(type, components);
        records.put(type, codec);
        List<Codec> references = new ArrayList<>();
        for (RecordComponent component : components) {
            if (!component.getType().isPrimitive()) {
                references.add(codecOf(component.getGenericType(), component));
            }
        }
        codec.complete(references);
        return codec;
    }

    private SealedCodec sealedCodec(Class<?> type) {
        SealedCodec known = interfaces.get(type);
        if (known != null) {
            return known;
        }
        SealedCodec codec = new SealedCodec(type);
        interfaces.put(type, codec);
        Map<String, Class<?>> byName = new HashMap<>();
        findPermitted(type, byName);
        List<RecordCodec> permitted = new ArrayList<>();
        for (Class<?> record : byName.values()) {
            permitted.add(recordCodec(record));
        }
        codec.complete(permitted);
        return codec;
    }

    /** Adds the records that an interface permits, directly or through other sealed interfaces. */
    private static void findPermitted(Class<?> type, Map<String, Class<?>> byName) {
        for (Class<?> permitted : type.getPermittedSubclasses()) {
            if (isSealedInterface(permitted)) {
                findPermitted(permitted, byName);
                continue;
            }
            if (!permitted.isRecord()) {
                throw new IllegalArgumentException(type.getName() + " permits " + permitted.getName()
                        + ", which is not a record; a sealed interface travels only if it permits records alone");
            }
            Class<?> namesake = byName.put(permitted.getSimpleName(), permitted);
            if (namesake != null && namesake != permitted) {
                throw new IllegalArgumentException(namesake.getName() + " and " + permitted.getName() + " are permitted"
                        + " by one sealed interface, but types match by their simple names; rename one");
            }
        }
    }

    private static void checkReachable(Class<?> record, RecordComponent[] components) {
        Module library = CodecBuilder.class.getModule();
        String name = record.getPackageName();
        if (!record.getModule().isOpen(name, library)) {
            throw new IllegalArgumentException(record.getName() + " cannot be read, because " + record.getModule()
                    + " does not open its package; add \"opens " + name + (library.isNamed() ? " to org.jshmem" : "")
                    + ";\" to its module-info.java");
        }
        int slots = 0;
        for (RecordComponent component : components) {
            slots += component.getType() == long.class || component.getType() == double.class ? 2 : 1;
        }
        if (slots > MOST_SLOTS) {
            throw new IllegalArgumentException(record.getName() + " has " + slots + " components, counting a long or"
                    + " a double twice, but the most is " + MOST_SLOTS + "; move some into a record of their own");
        }
    }

    private static boolean isSealedInterface(Class<?> type) {
        return type.isInterface() && type.isSealed();
    }

    private static Class<?> erasure(Type type) {
        if (type instanceof GenericArrayType array) {
            return erasure(array.getGenericComponentType()).arrayType();
        }
        return (Class<?>) (type instanceof ParameterizedType generic ? generic.getRawType() : type);
    }

    private static IllegalArgumentException cannotTravel(Type type, @Nullable RecordComponent component) {
        String where = component == null
                ? ""
                : " in the component " + component.getName() + " of "
                        + component.getDeclaringRecord().getName();
        return new IllegalArgumentException((type instanceof TypeVariable<?> ? "the type variable " : "the type ")
                + type.getTypeName() + where + " cannot travel; use primitives, their boxes, String, enums, records,"
                + " sealed interfaces of records, and arrays and Lists of these");
    }
}
