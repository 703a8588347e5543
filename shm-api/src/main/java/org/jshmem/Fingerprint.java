package org.jshmem;

import java.util.StringJoiner;
import java.util.function.IntToLongFunction;

/**
 * A collective call in the 32 bits that travel with an arrival. Its wider arguments follow on the same cache line.
 *
 * <pre>
 * | 31 .. 16         | 15 .. 12 | 11 .. 8 | 7 .. 0 |
 * | root or operator | refusal  | type    | call   |
 * </pre>
 */
@SuppressWarnings("EnumOrdinal") // Both sides run the same layout version.
final class Fingerprint {
    private static final int TYPE_SHIFT = 8;
    private static final int REFUSAL_SHIFT = 12;
    private static final int DETAIL_SHIFT = 16;
    private static final int REFUSAL_BITS = 0xf << REFUSAL_SHIFT;

    private Fingerprint() {}

    static int of(Call call) {
        return call.ordinal();
    }

    static int of(Call call, Element element, int root) {
        return call.ordinal() | element.ordinal() << TYPE_SHIFT | root << DETAIL_SHIFT;
    }

    static int of(Call call, Element element, Op op) {
        return of(call, element, op.ordinal());
    }

    static int refusing(int fingerprint, Refusal refusal) {
        return fingerprint | refusal.ordinal() << REFUSAL_SHIFT;
    }

    static Call call(int fingerprint) {
        return Call.values()[fingerprint & 0xff];
    }

    static Refusal refusal(int fingerprint) {
        return Refusal.values()[(fingerprint & REFUSAL_BITS) >>> REFUSAL_SHIFT];
    }

    /** Shows the call much as the program wrote it. */
    static String describe(int fingerprint, String label, IntToLongFunction arguments) {
        Call call = call(fingerprint);
        Element element = Element.values()[fingerprint >>> TYPE_SHIFT & 0xf];
        int detail = fingerprint >>> DETAIL_SHIFT;
        if (call == Call.ALLOC) {
            return Allocations.describe(element, arguments.applyAsLong(0), arguments.applyAsLong(1));
        }
        StringJoiner text = new StringJoiner(", ", label + "(", ")");
        if (call.detail == Call.Detail.OP) {
            text.add(Op.values()[detail].name());
        }
        if (call.detail != Call.Detail.NONE) {
            text.add(call == Call.REDUCE_BOOLEAN ? "boolean" : element + (call == Call.COLLECT_ARRAY ? "[]" : ""));
        }
        if (call.detail == Call.Detail.ROOT) {
            text.add("root " + detail);
        }
        for (int i = 0; i < call.arguments; i++) {
            text.add(call.argumentNames.get(i) + " " + arguments.applyAsLong(i));
        }
        return text.toString();
    }
}
