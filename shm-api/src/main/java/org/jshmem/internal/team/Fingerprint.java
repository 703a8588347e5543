package org.jshmem.internal.team;

import java.util.StringJoiner;
import java.util.function.IntToLongFunction;
import org.jshmem.Op;
import org.jshmem.internal.element.Element;
import org.jshmem.internal.memory.Allocation;

/**
 * A collective call in the 32 bits that travel with an arrival. Its wider arguments follow on the same cache line.
 *
 * <pre>
 * | 31 .. 16         | 15 .. 12 | 11 .. 8 | 7 .. 0 |
 * | root or operator | refusal  | type    | call   |
 * </pre>
 */
@SuppressWarnings("EnumOrdinal") // Both sides run the same layout version.
public final class Fingerprint {
    private static final int TYPE_SHIFT = 8;
    private static final int REFUSAL_SHIFT = 12;
    private static final int DETAIL_SHIFT = 16;
    private static final int REFUSAL_BITS = 0xf << REFUSAL_SHIFT;

    private Fingerprint() {}

    public static int of(CollectiveKind kind) {
        return kind.ordinal();
    }

    public static int of(CollectiveKind kind, Element element, int root) {
        return kind.ordinal() | element.ordinal() << TYPE_SHIFT | root << DETAIL_SHIFT;
    }

    public static int of(CollectiveKind kind, Element element, Op op) {
        return of(kind, element, op.ordinal());
    }

    static int refusing(int fingerprint, Refusal refusal) {
        return fingerprint | refusal.ordinal() << REFUSAL_SHIFT;
    }

    static CollectiveKind kind(int fingerprint) {
        return CollectiveKind.values()[fingerprint & 0xff];
    }

    static Refusal refusal(int fingerprint) {
        return Refusal.values()[(fingerprint & REFUSAL_BITS) >>> REFUSAL_SHIFT];
    }

    public static String describeAllocation(Element element, long length, long alignment) {
        return alignment == Allocation.DEFAULT_ALIGNMENT
                ? "alloc" + element.plural() + "(" + length + ")"
                : "allocAligned" + element.plural() + "(" + length + ", " + alignment + ")";
    }

    public static String describeGlobalAllocation(Element element, long length) {
        return "allocGlobal" + element.plural() + "(" + length + ")";
    }

    /** Shows the call much as the program wrote it. */
    static String describe(int fingerprint, String label, IntToLongFunction arguments) {
        CollectiveKind kind = kind(fingerprint);
        Element element = Element.values()[fingerprint >>> TYPE_SHIFT & 0xf];
        int detail = fingerprint >>> DETAIL_SHIFT;
        if (kind == CollectiveKind.ALLOC) {
            return describeAllocation(element, arguments.applyAsLong(0), arguments.applyAsLong(1));
        }
        if (kind == CollectiveKind.ALLOC_GLOBAL) {
            return describeGlobalAllocation(element, arguments.applyAsLong(0));
        }
        StringJoiner text = new StringJoiner(", ", label + "(", ")");
        if (kind.detail == CollectiveKind.Detail.OP) {
            text.add(Op.values()[detail].name());
        }
        if (kind.detail != CollectiveKind.Detail.NONE) {
            text.add(
                    switch (kind) {
                        case REDUCE_BOOLEAN -> "boolean";
                        case BROADCAST_STRING, FCOLLECT_STRING -> "String";
                        case COLLECT_ARRAY -> element + "[]";
                        default -> element.toString();
                    });
        }
        if (kind.detail == CollectiveKind.Detail.ROOT) {
            text.add("root " + detail);
        }
        for (int i = 0; i < kind.arguments; i++) {
            text.add(kind.argumentNames.get(i) + " " + arguments.applyAsLong(i));
        }
        return text.toString();
    }
}
