package org.jshmem;

/** How a reduction, a scan or an atomic update combines two values. Integers wrap in their own width. */
public enum Op {
    /** The sum; of complex numbers too, stored as pairs. C: {@code shmem_sum_reduce}. */
    SUM,
    /** The product. C: {@code shmem_prod_reduce}. */
    PROD,
    /** The least, as {@link Math#min}. C: {@code shmem_min_reduce}. */
    MIN,
    /** The greatest, as {@link Math#max}. C: {@code shmem_max_reduce}. */
    MAX,
    /** Bitwise and, of integers. C: {@code shmem_and_reduce}. */
    AND,
    /** Bitwise or, of integers. C: {@code shmem_or_reduce}. */
    OR,
    /** Bitwise exclusive or, of integers. C: {@code shmem_xor_reduce}. */
    XOR,
    /** The least of unsigned integers. C: {@code shmem_min_reduce} on an unsigned type. */
    MIN_UNSIGNED,
    /** The greatest of unsigned integers. C: {@code shmem_max_reduce} on an unsigned type. */
    MAX_UNSIGNED,
    /** The product of floating pairs of real and imaginary parts. C: {@code shmem_complexd_prod_reduce}. */
    COMPLEX_PROD
}
