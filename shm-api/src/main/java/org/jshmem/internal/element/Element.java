package org.jshmem.internal.element;

import java.util.Locale;
import org.jshmem.Op;
import org.jshmem.atomics.ByteAccess;
import org.jshmem.atomics.DoubleAccess;
import org.jshmem.atomics.ElementAccess;
import org.jshmem.atomics.FloatAccess;
import org.jshmem.atomics.IntAccess;
import org.jshmem.atomics.LongAccess;
import org.jshmem.atomics.ShortAccess;

/** The six element types, for the code that serves them all. */
public enum Element {
    BYTE(0),
    SHORT(1),
    INT(2),
    LONG(3),
    FLOAT(2),
    DOUBLE(3);

    /** An element has {@code 1 << shift} bytes. */
    public final int shift;

    Element(int shift) {
        this.shift = shift;
    }

    /** A switch rather than a field, so that a program loads only the classes of the types that it uses. */
    public ElementAccess access() {
        return switch (this) {
            case BYTE -> ByteAccess.INSTANCE;
            case SHORT -> ShortAccess.INSTANCE;
            case INT -> IntAccess.INSTANCE;
            case LONG -> LongAccess.INSTANCE;
            case FLOAT -> FloatAccess.INSTANCE;
            case DOUBLE -> DoubleAccess.INSTANCE;
        };
    }

    /** One of the library's operators on this type. The caller has seen to {@link #checkReducible}. */
    public Operator operator(Op op) {
        return arithmetic().operator(op);
    }

    private Arithmetic arithmetic() {
        return switch (this) {
            case BYTE -> ByteArithmetic.INSTANCE;
            case SHORT -> ShortArithmetic.INSTANCE;
            case INT -> IntArithmetic.INSTANCE;
            case LONG -> LongArithmetic.INSTANCE;
            case FLOAT -> FloatArithmetic.INSTANCE;
            case DOUBLE -> DoubleArithmetic.INSTANCE;
        };
    }

    /** Refuses an operator that cannot reduce that many elements of this type. */
    public void checkReducible(String call, Op op, long count) {
        boolean floating = isFloating();
        boolean fits = switch (op) {
            case SUM, PROD, MIN, MAX -> true;
            case AND, OR, XOR, MIN_UNSIGNED, MAX_UNSIGNED -> !floating;
            case COMPLEX_PROD -> floating;
        };
        if (!fits) {
            throw unfit(
                    call, op, "SUM, PROD, MIN, MAX", ", COMPLEX_PROD", ", AND, OR, XOR, MIN_UNSIGNED, MAX_UNSIGNED");
        }
        if (op == Op.COMPLEX_PROD && count % 2 != 0) {
            throw new IllegalArgumentException(call + ": COMPLEX_PROD takes pairs of real and imaginary parts, so the"
                    + " length must be even, but it is " + count);
        }
    }

    /** Refuses an operator that has no atomic on this type. */
    public void checkAtomic(String call, Op op) {
        boolean fits = switch (op) {
            case SUM, MIN, MAX -> true;
            case AND, OR, XOR -> !isFloating();
            case PROD, MIN_UNSIGNED, MAX_UNSIGNED, COMPLEX_PROD -> false;
        };
        if (!fits) {
            throw unfit(call, op, "SUM, MIN, MAX", "", ", AND, OR, XOR");
        }
    }

    /** As in {@code allocLongs}. */
    public String plural() {
        return name().charAt(0) + toString().substring(1) + "s";
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }

    private boolean isFloating() {
        return this == FLOAT || this == DOUBLE;
    }

    private IllegalArgumentException unfit(String call, Op op, String forAll, String floating, String integral) {
        return new IllegalArgumentException(call + ": " + op + " does not apply to " + this + "; use one of " + forAll
                + (isFloating() ? floating : integral));
    }
}
