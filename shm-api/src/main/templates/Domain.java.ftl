<#include "/@atomics/types.ftl">
<@pp.dropOutputFile/>
<@file "org.jshmem" "Domain" "Domain"/>

import java.io.IOException;
import java.nio.file.Path;
import org.jshmem.heap.ThisPe;
import org.jshmem.internal.domain.DomainShape;
import org.jshmem.internal.domain.DomainState;
import org.jshmem.internal.element.Element;
import org.jshmem.internal.grid.Box;
import org.jshmem.internal.session.Session;
import org.jspecify.annotations.Nullable;

/**
 * A grid of points, cut into one block for each PE. A block is an ordinary Java array of the program's, so its loops are
 * as fast as Java's and any library takes it. Around its own points it has a <i>halo</i> of its neighbours'.
 *
 * {@snippet :
 * Domain domain = shmem.allocDomain(Domain.shape(1000, 800).halo(1).periodic(true, false));
 * double[] u = new double[domain.length()];
 * domain.load(Path.of("start.npy"), u);
 * domain.exchange(u);
 * double above = u[domain.index(-1, 0)];
 * }
 *
 * <p>One domain serves any number of arrays, of any types. All PEs make the same calls on it in the same order, one
 * thread of each at a time; the methods that only describe it are local and thread-safe. An axis that the grid lacks is
 * an {@link IndexOutOfBoundsException}, and any use after {@link #free} an {@link IllegalStateException}. OpenSHMEM has
 * no domains; PETSc has {@code DMDA}.
 */
public final class Domain {
    /** An immutable description of a grid. Each method returns a new one. */
    public static final class Shape {
        private final DomainShape value;

        private Shape(DomainShape value) {
            this.value = value;
        }

        /**
         * {@return this shape with halos} The default is none.
         *
         * @param widths the points on each side of a block: one value for all axes, or one for each
         * @throws IllegalArgumentException if a width is negative, or their number is wrong
         */
        public Shape halo(int... widths) {
            return new Shape(value.withHalos(widths));
        }

        /**
         * {@return this shape with borders that wrap around} By default none does.
         *
         * @param wraps one value for all axes, or one for each
         * @throws IllegalArgumentException if their number is wrong
         */
        public Shape periodic(boolean... wraps) {
            return new Shape(value.withWraps(wraps));
        }

        /**
         * {@return this shape with a given cut} The product of the counts must be the number of PEs.
         *
         * @param counts the blocks along each axis. 1 keeps an axis whole. 0, the default, lets the library choose the
         *     cut with the least to exchange among those that fit the halos; equal shapes get equal cuts
         * @throws IllegalArgumentException if a count is negative, or there is not one for each axis
         */
        public Shape parts(int... counts) {
            return new Shape(value.withParts(counts));
        }

        @Override
        @SuppressWarnings("exports") // To require JSpecify transitively would make every modular program need it.
        public boolean equals(@Nullable Object other) {
            return other instanceof Shape shape && value.equals(shape.value);
        }

        @Override
        public int hashCode() {
            return value.hashCode();
        }

        @Override
        public String toString() {
            return value.toString();
        }
    }

    private final DomainState state;
    private final Box mine;

    // By axis. A block with its halos fits a Java array, so these are ints.
    private final int[] counts;
    private final int[] halos;
    private final int[] strides;

    /** The index of this PE's first point. */
    private final int origin;

    Domain(Session session, @Nullable Shape shape) {
        state = DomainState.allocate(session, shape == null ? null : shape.value);
        mine = state.grid.box(ThisPe.NUMBER);
        counts = new int[mine.axes()];
        halos = new int[mine.axes()];
        strides = new int[mine.axes()];
        for (int axis = 0; axis < mine.axes(); axis++) {
            counts[axis] = (int) mine.count(axis);
            halos[axis] = state.grid.halo(axis);
            strides[axis] = (int) state.layout.stride(axis);
        }
        origin = (int) state.layout.indexOf(mine);
    }

    /**
     * {@return the shape of a grid, for {@link Shmem#allocDomain}}
     *
     * @param extents the points along each of 1 to 6 axes. The last axis varies fastest, as in C and NumPy
     * @throws IllegalArgumentException if an extent is less than 1, or their number is wrong
     */
    public static Shape shape(long... extents) {
        return new Shape(DomainShape.of(extents));
    }

    /** {@return the points of the whole grid along an axis, which counts from 0} */
    public long extent(int axis) {
        return state.grid.shape.extents().get(checkAxis("extent", axis));
    }

    /** {@return the number of blocks along an axis} PEs are numbered through the blocks in C order. */
    public int parts(int axis) {
        return state.grid.parts(checkAxis("parts", axis));
    }

    /** {@return the grid's coordinate of this PE's first point along an axis} */
    public long start(int axis) {
        return mine.start(checkAxis("start", axis));
    }

    /** {@return this PE's points along an axis, without halos} The blocks of an axis differ by at most one point. */
    public int count(int axis) {
        return counts[checkAxis("count", axis)];
    }

    /** {@return the elements of this PE's block with its halos, which is dense and in C order} A longer array will do. */
    public int length() {
        state.checkLive("length");
        return state.length;
    }

    /** {@return the elements from a point of this PE's block to the next along an axis} For the last axis that is 1. */
    public int stride(int axis) {
        return strides[checkAxis("stride", axis)];
    }

    /**
     * {@return the index of a point in this PE's block}
     *
     * @param point a coordinate for each axis, counted from this block's first point: from {@code -halo} to {@code
     *     count + halo - 1}
     * @throws IllegalArgumentException if the number of coordinates is wrong
     * @throws IndexOutOfBoundsException if the point is outside the block and its halos
     */
    public int index(int... point) {
        checkCoordinates("index", point.length);
        int index = origin;
        for (int axis = 0; axis < point.length; axis++) {
            index += distance(axis, point[axis]);
        }
        return index;
    }
<#list [["i"], ["i", "j"], ["i", "j", "k"]] as names>

    /** {@return the index of a point} It is {@link #index(int...)} for ${["one axis", "two axes", "three axes"][names?index]}, and allocates nothing. */
    public int index(${names?map(name -> "int " + name)?join(", ")}) {
        checkCoordinates("index", ${names?size});
        return origin<#list names as name> + distance(${name?index}, ${name})</#list>;
    }
</#list>

    /**
     * {@return the PE that has a point of the grid}
     *
     * @param point a coordinate for each axis, counted from the grid's first point. A periodic axis wraps
     * @throws IllegalArgumentException if the number of coordinates is wrong
     * @throws IndexOutOfBoundsException if the point is beyond a border that does not wrap
     */
    public int owner(long... point) {
        checkCoordinates("owner", point.length);
        return state.grid.owner(point);
    }
<#list types as type>
<#assign t = type.t, E = "Element." + type.t?upper_case>

    /**
     * Fills a block's halos, edges and corners too, from the points' owners. What lies beyond a border that does not
     * wrap stays as it is. All PEs call, but each waits only for its neighbours, and within a host allocates nothing.
     * For other memory it is no barrier: it orders as an {@code atomicSet} from each PE that shares a face does.
     *
     * @param block this PE's, of at least {@link #length} elements
     * @throws IndexOutOfBoundsException if the array is too short. The domain stays usable if all PEs refuse the call
     * @throws CollectiveMismatchException if a neighbour exchanges another type, or another number of blocks
     * @throws DeadlockException if a neighbour will never call
     */
    public void exchange(${t}[] block) {
        state.exchangeOne(${E}, block);
    }

    /**
     * As {@link #exchange(${t}[])}, for several fields, which travel together.
     *
     * @param blocks this PE's block of each field
     */
    public void exchange(${t}[]... blocks) {
        state.exchangeAll(${E}, blocks);
    }

    /**
     * Copies the grid into another domain, as an FFT's transpose needs; a collective of the world. It leaves the halos.
     *
     * @param source this PE's block of this domain
     * @param to a domain of equal extents, with any cut and halos
     * @param dest this PE's block of that domain
     * @throws IllegalArgumentException on every PE, if the extents differ or one array is both source and dest
     * @throws IndexOutOfBoundsException on every PE, if an array is too short
     */
    public void redistribute(${t}[] source, Domain to, ${t}[] dest) {
        state.redistribute(${E}, source, stateOf(to), dest);
    }

    /**
     * Saves the whole grid, with its shape and without halos, in NumPy's {@code .npy} format; a collective of the world.
     * The file is replaced as by {@link Team#write}.
     *
     * @param file the same on all PEs, in a folder that they share
     * @param block this PE's
     * @throws IOException on every PE, with the file and the cause, if one PE fails
     */
    public void save(Path file, ${t}[] block) throws IOException {
        state.save(file, ${E}, block);
    }

    /**
     * Fills the grid from a {@code .npy} file, as {@link Team#load} does; a collective of the world. It leaves the halos.
     *
     * @param file the same on all PEs. Its {@linkplain Team#shapeOf shape} must be the grid's
     * @param block this PE's
     * @throws IOException on every PE, with the file and the cause
     */
    public void load(Path file, ${t}[] block) throws IOException {
        state.load(file, ${E}, block);
    }
</#list>

    /** Frees the memory through which halos travel; a collective of the world. The blocks remain the program's. */
    public void free() {
        state.free();
    }

    @Override
    public String toString() {
        return "domain of " + state.grid.shape;
    }

    private int distance(int axis, int coordinate) {
        if (coordinate < -halos[axis] || coordinate >= counts[axis] + halos[axis]) {
            throw outside(axis, coordinate);
        }
        return coordinate * strides[axis];
    }

    private int checkAxis(String call, int axis) {
        state.checkLive(call);
        if (axis < 0 || axis >= counts.length) {
            throw noSuchAxis(call, axis);
        }
        return axis;
    }

    private void checkCoordinates(String call, int coordinates) {
        state.checkLive(call);
        if (coordinates != counts.length) {
            throw wrongCoordinates(call, coordinates);
        }
    }

    private IndexOutOfBoundsException outside(int axis, int coordinate) {
        return new IndexOutOfBoundsException("index: coordinate " + coordinate + " is outside this PE's block along axis "
                + axis + ", which has " + counts[axis] + " points and a halo of " + halos[axis]
                + "; coordinates count from the block's start, so subtract start(" + axis + ") from the grid's");
    }

    private IndexOutOfBoundsException noSuchAxis(String call, int axis) {
        return new IndexOutOfBoundsException(
                call + ": there is no axis " + axis + "; this domain's are 0 to " + (counts.length - 1));
    }

    private IllegalArgumentException wrongCoordinates(String call, int coordinates) {
        return new IllegalArgumentException(call + ": " + coordinates + " coordinates were given, but a point of this"
                + " domain has " + counts.length);
    }

    /** Passes null on, so that it is refused on all PEs together. */
    private static @Nullable DomainState stateOf(@Nullable Domain domain) {
        return domain == null ? null : domain.state;
    }
}
