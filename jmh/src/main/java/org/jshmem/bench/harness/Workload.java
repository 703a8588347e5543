package org.jshmem.bench.harness;

import java.util.function.LongPredicate;

/**
 * The work of one metric on one PE, with its data in place.
 *
 * @param batch the timed loop. Each is a lambda, so it is a small method whose handles are locals
 * @param verify given the number of operations made, whether this PE's memory shows them. Every PE calls it, once
 */
public record Workload(Shape shape, Batch batch, LongPredicate verify) {
    /** Who works, and so what a batch's time is divided by. */
    public enum Shape {
        /** PE 0, while the others wait in a barrier: by n. */
        ALONE,
        /** PE 0 and its target, in turns: by 2n. */
        ROUND_TRIP,
        /** Every PE makes the same n calls: by n. */
        TOGETHER,
        /** Every PE makes n operations of its own: by n times the PEs. */
        COMPETING
    }

    public interface Batch {
        /** Makes operations number {@code first} to {@code first + n - 1}. */
        void run(long first, int n);
    }

    /** Work that leaves nothing to verify afterwards. */
    public Workload(Shape shape, Batch batch) {
        this(shape, batch, _ -> true);
    }

    public static void check(boolean right) {
        if (!right) {
            throw new WrongResultException();
        }
    }

    /** The library gave a wrong answer, so its speed means nothing. */
    public static final class WrongResultException extends RuntimeException {
        private static final long serialVersionUID = 1;
    }
}
