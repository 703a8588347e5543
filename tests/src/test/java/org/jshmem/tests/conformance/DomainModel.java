package org.jshmem.tests.conformance;

import static org.jshmem.tests.conformance.Calls.call;

import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.ToLongFunction;
import org.jshmem.Domain;
import org.jshmem.Shmem;

/**
 * A domain beside what a sequential program knows of its grid. The value of a point depends only on its place in the
 * whole grid and on a seed, so a PE can tell what any element of its block must be.
 */
final class DomainModel {
    final long[] extents;
    final int[] halos;
    final boolean[] wraps;
    final Domain domain;

    private final int me;

    DomainModel(Shmem shmem, long[] extents, int[] halos, boolean[] wraps, int[] parts) {
        this.extents = extents;
        this.halos = halos;
        this.wraps = wraps;
        me = shmem.myPe();
        domain = shmem.allocDomain(
                Domain.shape(extents).halo(halos).periodic(wraps).parts(parts));
    }

    /** Extents that some cut fits, with halos of up to 3. Every PE draws the same. */
    static long[] randomExtents(SplittableRandom random, int pes) {
        int axes = random.nextInt(4) == 0 ? random.nextInt(1, 7) : random.nextInt(2, 4);
        long[] extents = random.longs(axes, 1, axes > 3 ? 4 : 14).toArray();
        extents[random.nextInt(axes)] = (long) pes + random.nextInt(2 * pes + 3);
        return extents;
    }

    /** Deals the prime factors of the PEs to random axes. Half of the time the library chooses some axes again. */
    static DomainModel random(Shmem shmem, SplittableRandom random, long[] extents) {
        int[] parts = new int[extents.length];
        Arrays.fill(parts, 1);
        for (int rest = shmem.nPes(), factor = 2; rest > 1; ) {
            if (rest % factor == 0) {
                parts[random.nextInt(parts.length)] *= factor;
                rest /= factor;
            } else {
                factor++;
            }
        }
        int[] halos = new int[extents.length];
        boolean[] wraps = new boolean[extents.length];
        boolean anyEmpty = false;
        boolean libraryChooses = random.nextBoolean();
        for (int axis = 0; axis < extents.length; axis++) {
            int narrowest = (int) (extents[axis] / parts[axis]);
            anyEmpty |= narrowest == 0;
            halos[axis] = Math.min(Math.min(narrowest, extents.length > 3 ? 1 : 3), random.nextInt(4));
            wraps[axis] = random.nextBoolean();
            parts[axis] = libraryChooses && random.nextBoolean() ? 0 : parts[axis];
        }
        return new DomainModel(shmem, extents, anyEmpty ? new int[extents.length] : halos, wraps, parts);
    }

    /** The value of the point at a position of the grid's C order. Every type holds it, and it is not negative. */
    static Number valueAt(Type type, long seed, long position) {
        return type.of(new SplittableRandom(seed << 32 | position).nextInt(type.bytes == 1 ? 127 : 32_000));
    }

    /** A block with this PE's points. Its halos, and 3 elements after it, hold marks that only this PE has. */
    Object own(Type type, long seed) {
        return block(type, seed, point -> isOwn(point) ? positionOf(point) : -1);
    }

    /** As {@link #own}, after an exchange. */
    Object exchanged(Type type, long seed) {
        return block(type, seed, this::positionOf);
    }

    /** As {@link #own}, with marks everywhere. */
    Object blank(Type type) {
        return block(type, 0, _ -> -1);
    }

    void exchange(Object... blocks) {
        Object fields = Array.newInstance(blocks[0].getClass(), blocks.length);
        System.arraycopy(blocks, 0, fields, 0, blocks.length);
        call(domain, "exchange", new Object[] {blocks.length == 1 ? blocks[0] : fields});
    }

    /** Also holds {@code index}, {@code stride} and {@code owner} to the block's C order. */
    private Object block(Type type, long seed, ToLongFunction<int[]> source) {
        Object block = type.javaArray(type.zeros(domain.length() + 3));
        int[] point = new int[extents.length];
        for (int index = 0; index < domain.length() + 3; index++) {
            long position = -1;
            if (index < domain.length()) {
                for (int axis = 0; axis < extents.length; axis++) {
                    point[axis] = index / domain.stride(axis) % (domain.count(axis) + 2 * halos[axis]) - halos[axis];
                }
                if (domain.index(point) != index || (isOwn(point) && domain.owner(inGrid(point)) != me)) {
                    throw new AssertionError("the index or the owner of " + Arrays.toString(point) + " in " + domain);
                }
                position = source.applyAsLong(point);
            }
            Array.set(
                    block, index, position < 0 ? type.of(-1 - (me + 8 * index) % 120) : valueAt(type, seed, position));
        }
        return block;
    }

    private boolean isOwn(int[] point) {
        for (int axis = 0; axis < point.length; axis++) {
            if (point[axis] < 0 || point[axis] >= domain.count(axis)) {
                return false;
            }
        }
        return true;
    }

    private long[] inGrid(int[] point) {
        long[] coordinates = new long[point.length];
        Arrays.setAll(coordinates, axis -> domain.start(axis) + point[axis]);
        return coordinates;
    }

    /** Returns -1 beyond a border that does not wrap. */
    private long positionOf(int[] point) {
        long position = 0;
        for (int axis = 0; axis < point.length; axis++) {
            long coordinate = domain.start(axis) + point[axis];
            if (!wraps[axis] && (coordinate < 0 || coordinate >= extents[axis])) {
                return -1;
            }
            position = position * extents[axis] + Math.floorMod(coordinate, extents[axis]);
        }
        return position;
    }
}
