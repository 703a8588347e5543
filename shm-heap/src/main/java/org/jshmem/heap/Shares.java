package org.jshmem.heap;

/**
 * How a global array's elements are divided among the PEs. The shares lie in PE order, and the first few have one
 * element more than the rest.
 */
public final class Shares {
    public final long length;

    /** An element has {@code 1 << shift} bytes. */
    public final int shift;

    public final int pes;

    private final long shortShare;
    private final long longShares;

    public Shares(long length, int shift, int pes) {
        this.length = length;
        this.shift = shift;
        this.pes = pes;
        shortShare = length / pes;
        longShares = length % pes;
    }

    /** The index of a PE's first element. The number of PEs gives the length. */
    public long start(int pe) {
        return pe * shortShare + Math.min(pe, longShares);
    }

    public long count(int pe) {
        return pe < longShares ? shortShare + 1 : shortShare;
    }

    /** The index is 0 or more, and less than the length. */
    public int owner(long index) {
        boolean inLongShare = index < longShares * (shortShare + 1);
        return (int) (inLongShare ? index / (shortShare + 1) : (index - longShares) / shortShare);
    }

    /** The bytes of the whole array. */
    long bytes() {
        return bytesOf(length);
    }

    public long largestShareBytes() {
        return bytesOf(count(0));
    }

    /** Saturates, and no file has room for that. */
    private long bytesOf(long elements) {
        return elements > Long.MAX_VALUE >> shift ? Long.MAX_VALUE : elements << shift;
    }
}
