package org.jshmem;

/** How a wait or a test compares: {@code element cmp value}. C: {@code SHMEM_CMP_*}. */
public enum Cmp {
    /** Equal. C: {@code SHMEM_CMP_EQ}. */
    EQ,
    /** Not equal. C: {@code SHMEM_CMP_NE}. */
    NE,
    /** Greater. C: {@code SHMEM_CMP_GT}. */
    GT,
    /** Greater or equal. C: {@code SHMEM_CMP_GE}. */
    GE,
    /** Less. C: {@code SHMEM_CMP_LT}. */
    LT,
    /** Less or equal. C: {@code SHMEM_CMP_LE}. */
    LE,
    /** C: {@code SHMEM_CMP_GT} on an unsigned type. */
    GT_UNSIGNED,
    /** C: {@code SHMEM_CMP_GE} on an unsigned type. */
    GE_UNSIGNED,
    /** C: {@code SHMEM_CMP_LT} on an unsigned type. */
    LT_UNSIGNED,
    /** C: {@code SHMEM_CMP_LE} on an unsigned type. */
    LE_UNSIGNED
}
