package org.jshmem.internal.domain;

import org.jshmem.internal.memory.Checks;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the number of blocks along each axis, by trying every way to factor the number of PEs. The best cut has the
 * fewest halo points to fill. Among equals it has the most even blocks, and then it cuts the earliest axes, whose faces
 * lie together in memory. The choice depends on nothing but the shape and the number of PEs.
 */
final class CutSearch {
    /** Blocks count as equally even unless the largest differ by about an eighth of the mean. */
    private static final int EVENNESS_STEPS = 8;

    private final DomainShape shape;
    private final int pes;
    private final int[] parts;

    private int @Nullable [] best;
    private double leastExchange = Double.POSITIVE_INFINITY;
    private double leastUnevenness;

    /** Why no cut was good. It is that of the cut that came closest. */
    private String obstacle;

    private boolean wideEnough;

    private CutSearch(DomainShape shape, int pes) {
        this.shape = shape;
        this.pes = pes;
        parts = new int[shape.axes()];
        obstacle = "the product of the parts must be the number of PEs; give 0 for an axis to let the library choose";
    }

    /** Throws an {@code IllegalArgumentException} that names the obstacle, if no cut fits. */
    static int[] choose(DomainShape shape, int pes) {
        CutSearch search = new CutSearch(shape, pes);
        search.cutFrom(0, pes);
        if (search.best == null) {
            throw new IllegalArgumentException("allocDomain: " + shape + " does not fit " + pes
                    + (pes == 1 ? " PE: " : " PEs: ") + search.obstacle);
        }
        return search.best;
    }

    private void cutFrom(int axis, int blocks) {
        if (axis == parts.length) {
            if (blocks == 1 && fits()) {
                keepIfBest();
            }
            return;
        }
        int wanted = shape.parts().get(axis);
        for (int count = blocks; count >= 1; count--) {
            if (blocks % count == 0 && (wanted == 0 || wanted == count)) {
                parts[axis] = count;
                cutFrom(axis + 1, blocks / count);
            }
        }
    }

    private boolean fits() {
        double length = 1;
        for (int axis = 0; axis < parts.length; axis++) {
            long narrowest = shape.extents().get(axis) / parts[axis];
            int halo = shape.halos().get(axis);
            if (shape.hasHalos() && narrowest < Math.max(1, halo)) {
                if (!wideEnough) {
                    obstacle = "some block would be empty, or narrower than its halo (along axis " + axis + ", "
                            + narrowest + " points for a halo of " + halo + "); use fewer PEs or narrower halos";
                }
                return false;
            }
            length *= widest(axis) + 2.0 * halo;
        }
        wideEnough = true;
        obstacle = "a block with its halos would be too large for a Java array, which holds at most "
                + Checks.LONGEST_JAVA_ARRAY + " elements; use more PEs";
        return length <= Checks.LONGEST_JAVA_ARRAY;
    }

    private void keepIfBest() {
        double points = 1;
        double largestBlock = 1;
        for (int axis = 0; axis < parts.length; axis++) {
            points *= (double) shape.extents().get(axis);
            largestBlock *= widest(axis);
        }
        // A border that wraps adds the same to every cut.
        double exchange = 0;
        for (int axis = 0; axis < parts.length; axis++) {
            exchange += (parts[axis] - 1.0)
                    * shape.halos().get(axis)
                    * (points / shape.extents().get(axis));
        }
        double unevenness = Math.floor(EVENNESS_STEPS * largestBlock * pes / points);
        if (exchange < leastExchange || (exchange == leastExchange && unevenness < leastUnevenness)) {
            best = parts.clone();
            leastExchange = exchange;
            leastUnevenness = unevenness;
        }
    }

    private double widest(int axis) {
        return (double) Math.ceilDiv(shape.extents().get(axis), parts[axis]);
    }
}
