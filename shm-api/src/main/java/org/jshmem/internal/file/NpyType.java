package org.jshmem.internal.file;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.stream.Collectors;
import org.jshmem.internal.element.Element;

/** NumPy's types of numbers, and how each becomes elements. A complex value counts as two numbers. */
public enum NpyType {
    BOOL("b1", 0),
    INT8("i1", 0),
    INT16("i2", 1),
    INT32("i4", 2),
    INT64("i8", 3),
    UINT8("u1", 0),
    UINT16("u2", 1),
    UINT32("u4", 2),
    UINT64("u8", 3),
    FLOAT16("f2", 1),
    FLOAT32("f4", 2),
    FLOAT64("f8", 3),
    COMPLEX64("c8", 2),
    COMPLEX128("c16", 3);

    /** As a header spells it, without the byte order. */
    public final String code;

    /** A number has {@code 1 << shift} bytes. */
    final int shift;

    NpyType(String code, int shift) {
        this.code = code;
        this.shift = shift;
    }

    /** The type in which elements are saved. */
    static NpyType of(Element element) {
        return switch (element) {
            case BYTE -> INT8;
            case SHORT -> INT16;
            case INT -> INT32;
            case LONG -> INT64;
            case FLOAT -> FLOAT32;
            case DOUBLE -> FLOAT64;
        };
    }

    /** Refuses any other type, with advice that keeps all of the data. */
    static NpyType of(String code) throws IOException {
        for (NpyType type : values()) {
            if (type.code.equals(code)) {
                return type;
            }
        }
        String advice = switch (code.charAt(0)) {
            case 'M', 'm' -> "dates or durations: save their numbers, with view('i8'), and note their unit";
            case 'O' -> "pickled Python objects: save an array of numbers instead";
            case 'f', 'c' -> "wider than double: save its bytes, with view('u1')";
            default -> "no number: save its bytes, with view('u1')";
        };
        throw new IOException("its type is " + code + ", which is " + advice);
    }

    boolean isComplex() {
        return this == COMPLEX64 || this == COMPLEX128;
    }

    /** Refuses elements that would lose some value of this type. */
    void checkLoadsInto(Element element) throws IOException {
        if (!loadsInto(element)) {
            String fitting = Arrays.stream(Element.values())
                    .filter(this::loadsInto)
                    .map(Element::toString)
                    .collect(Collectors.joining(" or "));
            throw new IOException("its type is " + code + ", but the parts hold " + element
                    + ", which cannot keep all of its values: load it into " + fitting);
        }
    }

    /** Whether a number, as the file holds it, already has the bits of the element that it loads into. */
    boolean isStoredAs(Element element, ByteOrder order) {
        return element.shift == shift && (shift == 0 || order.equals(ByteOrder.nativeOrder()));
    }

    /** Makes elements, in this processor's byte order, of the first {@code count} numbers of a buffer. */
    void convert(MemorySegment numbers, ByteOrder order, Element element, MemorySegment elements, int count) {
        if (element.shift == shift) {
            ValueLayout word = switch (shift) {
                case 0 -> ValueLayout.JAVA_BYTE;
                case 1 -> ValueLayout.JAVA_SHORT_UNALIGNED;
                case 2 -> ValueLayout.JAVA_INT_UNALIGNED;
                default -> ValueLayout.JAVA_LONG_UNALIGNED;
            };
            MemorySegment.copy(numbers, word.withOrder(order), 0, elements, word, 0, count);
            return;
        }
        ByteBuffer in = numbers.asByteBuffer().order(order);
        ByteBuffer out = elements.asByteBuffer().order(ByteOrder.nativeOrder());
        for (int i = 0; i < count; i++) {
            double value = narrowValue(in, i << shift);
            switch (element) {
                case BYTE -> throw new AssertionError("no type is narrower than a byte");
                case SHORT -> out.putShort(i * Short.BYTES, (short) value);
                case INT -> out.putInt(i * Integer.BYTES, (int) value);
                case LONG -> out.putLong(i * Long.BYTES, (long) value);
                case FLOAT -> out.putFloat(i * Float.BYTES, (float) value);
                case DOUBLE -> out.putDouble(i * Double.BYTES, value);
            }
        }
    }

    /** A double holds every number of up to four bytes exactly, and only those are ever widened. */
    private double narrowValue(ByteBuffer numbers, int offset) {
        return switch (this) {
            case BOOL -> numbers.get(offset) == 0 ? 0 : 1;
            case INT8 -> numbers.get(offset);
            case INT16 -> numbers.getShort(offset);
            case INT32 -> numbers.getInt(offset);
            case UINT8 -> Byte.toUnsignedInt(numbers.get(offset));
            case UINT16 -> numbers.getChar(offset);
            case UINT32 -> (double) Integer.toUnsignedLong(numbers.getInt(offset));
            case FLOAT16 -> Float.float16ToFloat(numbers.getShort(offset));
            case FLOAT32, COMPLEX64 -> numbers.getFloat(offset);
            case INT64, UINT64, FLOAT64, COMPLEX128 -> throw new AssertionError("no element is wider than " + this);
        };
    }

    /** A float has 24 bits for an integer and a double 53, so each holds the integers of half its width. */
    private boolean loadsInto(Element element) {
        boolean floating = isComplex() || code.startsWith("f");
        if (element == Element.FLOAT || element == Element.DOUBLE) {
            return floating ? element.shift >= shift : element.shift > shift;
        }
        return !floating && element.shift >= shift;
    }
}
