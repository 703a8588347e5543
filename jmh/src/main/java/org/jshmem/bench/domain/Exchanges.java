package org.jshmem.bench.domain;

import static org.jshmem.bench.harness.Workload.Shape.TOGETHER;

import java.util.Arrays;
import java.util.function.Function;
import org.jshmem.Domain;
import org.jshmem.bench.harness.Pe;
import org.jshmem.bench.harness.Workload;

/** {@code exchange} of one field of doubles with a halo of 1, where each PE's block is a square or a cube. */
public final class Exchanges {
    private static final int SQUARE_POINTS = 64;
    private static final int CUBE_POINTS = 128;

    /** Of one face. */
    public static final int SQUARE_BYTES = SQUARE_POINTS * Double.BYTES;

    public static final int CUBE_BYTES = CUBE_POINTS * CUBE_POINTS * Double.BYTES;

    private Exchanges() {}

    public static Function<Pe, Workload> ofSquares(boolean periodic) {
        return pe -> workload(pe, 2, SQUARE_POINTS, periodic);
    }

    public static Function<Pe, Workload> ofCubes(boolean periodic) {
        return pe -> workload(pe, 3, CUBE_POINTS, periodic);
    }

    private static Workload workload(Pe pe, int axes, int points, boolean periodic) {
        int[] parts = evenParts(pe, axes);
        long[] extents =
                Arrays.stream(parts).mapToLong(count -> (long) count * points).toArray();
        Domain domain = pe.shmem.allocDomain(
                Domain.shape(extents).halo(1).periodic(periodic).parts(parts));
        pe.atEnd(domain::free);
        double[] block = new double[domain.length()];
        Arrays.fill(block, pe.me);
        return new Workload(
                TOGETHER,
                (_, n) -> {
                    for (int k = 0; k < n; k++) {
                        domain.exchange(block);
                    }
                },
                _ -> holdsItsOwner(domain, block, axes, domain.start(0) == 0 ? points : -1));
    }

    /** The cut of a square or a cube, which is that of {@code MPI_Dims_create}. */
    private static int[] evenParts(Pe pe, int axes) {
        long[] extents = new long[axes];
        Arrays.fill(extents, pe.count);
        Domain even = pe.shmem.allocDomain(Domain.shape(extents).halo(1));
        int[] parts = new int[axes];
        Arrays.setAll(parts, even::parts);
        even.free();
        return parts;
    }

    /** Looks at one halo point of the first axis, which is always cut. */
    private static boolean holdsItsOwner(Domain domain, double[] block, int axes, int layer) {
        int[] point = new int[axes];
        point[0] = layer;
        long[] inGrid = new long[axes];
        Arrays.setAll(inGrid, axis -> domain.start(axis) + point[axis]);
        return block[domain.index(point)] == domain.owner(inGrid);
    }
}
