package org.jshmem;

/** How a wait or a test compares: {@code element cmp value}. C: {@code SHMEM_CMP_*}. */
public enum Cmp {
    /** Equal. C: {@code SHMEM_CMP_EQ}. */
    EQ(0b010, false),
    /** Not equal. C: {@code SHMEM_CMP_NE}. */
    NE(0b101, false),
    /** Greater. C: {@code SHMEM_CMP_GT}. */
    GT(0b100, false),
    /** Greater or equal. C: {@code SHMEM_CMP_GE}. */
    GE(0b110, false),
    /** Less. C: {@code SHMEM_CMP_LT}. */
    LT(0b001, false),
    /** Less or equal. C: {@code SHMEM_CMP_LE}. */
    LE(0b011, false),
    /** C: {@code SHMEM_CMP_GT} on an unsigned type. */
    GT_UNSIGNED(0b100, true),
    /** C: {@code SHMEM_CMP_GE} on an unsigned type. */
    GE_UNSIGNED(0b110, true),
    /** C: {@code SHMEM_CMP_LT} on an unsigned type. */
    LT_UNSIGNED(0b001, true),
    /** C: {@code SHMEM_CMP_LE} on an unsigned type. */
    LE_UNSIGNED(0b011, true);

    /** A bit each, from the top, for greater, equal and less: no switch, so mixed uses share one fast path. */
    private final int outcomes;

    private final long bias;

    Cmp(int outcomes, boolean unsigned) {
        this.outcomes = outcomes;
        bias = unsigned ? Long.MIN_VALUE : 0;
    }

    /** Serves every width, because sign extension keeps the unsigned order too. */
    boolean holds(long element, long value) {
        return (outcomes & (element == value ? 0b010 : (element ^ bias) < (value ^ bias) ? 0b001 : 0b100)) != 0;
    }
}
