package org.jshmem.internal.record;

import java.lang.foreign.ValueLayout;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Java's primitive types. */
@SuppressWarnings("ImmutableEnumChecker") // Layouts are.
enum Primitive {
    BOOLEAN(Boolean.class, ValueLayout.JAVA_BOOLEAN, "getBoolean"),
    BYTE(Byte.class, ValueLayout.JAVA_BYTE, "getByte"),
    CHAR(Character.class, ValueLayout.JAVA_CHAR_UNALIGNED, "getChar"),
    SHORT(Short.class, ValueLayout.JAVA_SHORT_UNALIGNED, "getShort"),
    INT(Integer.class, ValueLayout.JAVA_INT_UNALIGNED, "getInt"),
    LONG(Long.class, ValueLayout.JAVA_LONG_UNALIGNED, "getLong"),
    FLOAT(Float.class, ValueLayout.JAVA_FLOAT_UNALIGNED, "getFloat"),
    DOUBLE(Double.class, ValueLayout.JAVA_DOUBLE_UNALIGNED, "getDouble");

    final Class<?> box;
    final ValueLayout layout;
    final int bytes;

    /** The method of {@link Bytes} that reads one. */
    final String getter;

    Primitive(Class<?> box, ValueLayout layout, String getter) {
        this.box = box;
        this.layout = layout;
        this.getter = getter;
        bytes = (int) layout.byteSize();
    }

    /** Returns the constant for a primitive type. */
    static Primitive named(Class<?> type) {
        return valueOf(type.getName().toUpperCase(Locale.ROOT));
    }

    /** Returns the constant for a box, and null for any other type. */
    static @Nullable Primitive boxedAs(Class<?> type) {
        for (Primitive primitive : values()) {
            if (type == primitive.box) {
                return primitive;
            }
        }
        return null;
    }
}
