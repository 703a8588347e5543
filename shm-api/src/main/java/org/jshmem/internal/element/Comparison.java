package org.jshmem.internal.element;

import org.jshmem.Cmp;

/** Applies a {@link Cmp} without a switch, so that a program that mixes comparisons keeps one fast path. */
@SuppressWarnings("EnumOrdinal") // The table is made from the same ordinals.
public final class Comparison {
    private static final long LESS = 1;
    private static final long EQUAL = 2;
    private static final long GREATER = 4;
    private static final long UNSIGNED = 8;
    private static final int BITS = 4;

    /** Those four bits for each comparison. */
    private static final long TABLE = table();

    private Comparison() {}

    /** Serves every width, because sign extension keeps the unsigned order too. */
    public static boolean holds(Cmp cmp, long element, long value) {
        long rule = TABLE >>> (cmp.ordinal() * BITS);
        long sign = (rule & UNSIGNED) << (Long.SIZE - BITS); // Flipping it turns the unsigned order into the signed.
        return (rule & (element == value ? EQUAL : (element ^ sign) < (value ^ sign) ? LESS : GREATER)) != 0;
    }

    private static long table() {
        long table = 0;
        for (Cmp cmp : Cmp.values()) {
            table |= ruleOf(cmp) << (cmp.ordinal() * BITS);
        }
        return table;
    }

    private static long ruleOf(Cmp cmp) {
        return switch (cmp) {
            case EQ -> EQUAL;
            case NE -> LESS | GREATER;
            case GT -> GREATER;
            case GE -> GREATER | EQUAL;
            case LT -> LESS;
            case LE -> LESS | EQUAL;
            case GT_UNSIGNED -> UNSIGNED | GREATER;
            case GE_UNSIGNED -> UNSIGNED | GREATER | EQUAL;
            case LT_UNSIGNED -> UNSIGNED | LESS;
            case LE_UNSIGNED -> UNSIGNED | LESS | EQUAL;
        };
    }
}
