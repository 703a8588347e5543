package org.jshmem.internal.grid;

/** A grid that is cut into one box for each member of a team. All members have equal tilings. */
public interface Tiling {
    /** The points along each axis, in a new array. */
    long[] shape();

    /** The points of a member, which may be none. */
    Box box(int member);

    /** The member whose box has the point at a position. */
    int ownerAt(long position);

    /** One axis, along which the members' points lie end to end. */
    static Tiling endToEnd(long[] counts) {
        long[] starts = new long[counts.length + 1];
        for (int member = 0; member < counts.length; member++) {
            starts[member + 1] = starts[member] + counts[member];
        }
        return new Tiling() {
            @Override
            public long[] shape() {
                return new long[] {starts[starts.length - 1]};
            }

            @Override
            public Box box(int member) {
                return Box.range(starts[member], starts[member + 1] - starts[member]);
            }

            // Not Arrays.binarySearch, which may find a member that has no points.
            @Override
            public int ownerAt(long position) {
                int low = 0;
                for (int high = starts.length - 1; high - low > 1; ) {
                    int middle = (low + high) >>> 1;
                    if (starts[middle] <= position) {
                        low = middle;
                    } else {
                        high = middle;
                    }
                }
                return low;
            }
        };
    }
}
