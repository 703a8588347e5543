package org.jshmem.internal.record;

/** A 64-bit hash of content, which is the same in every JVM. Start at {@link #START}, and add each part in turn. */
public final class Hash {
    static final long START = 0x243F_6A88_85A3_08D3L;

    /** Odd, so multiplying by it loses nothing: 2^64 divided by the golden ratio. */
    private static final long MULTIPLIER = 0x9E37_79B9_7F4A_7C15L;

    private Hash() {}

    /** Returns which of that many members owns a key. */
    public static int owner(long key, int members) {
        return member(add(START, key), members);
    }

    /** Returns which of that many members owns a key. */
    public static int owner(String key, int members) {
        return member(add(START, key), members);
    }

    /** Scales the hash's high half to the range, which saves a division. */
    static int member(long hash, int members) {
        return (int) (((mix(hash) >>> 32) * members) >>> 32);
    }

    /** Returns the number that stands for a name in a message. It is never 0, which stands for null. */
    static long tagOf(String name) {
        return mix(add(START, name)) | 1;
    }

    static long add(long hash, long value) {
        return mix(hash ^ value);
    }

    /** All NaNs count as one, since they make equal records. */
    static long add(long hash, double value) {
        return add(hash, Double.doubleToLongBits(value));
    }

    static long add(long hash, String value) {
        long sum = hash;
        for (int i = 0; i < value.length(); i++) {
            sum = Long.rotateLeft((sum ^ value.charAt(i)) * MULTIPLIER, 29);
        }
        return add(sum, value.length());
    }

    /** Lets every bit change every other: the multiplications carry bits up, and the shifts bring them down. */
    private static long mix(long value) {
        long bits = (value ^ (value >>> 32)) * MULTIPLIER;
        bits = (bits ^ (bits >>> 29)) * MULTIPLIER;
        return bits ^ (bits >>> 32);
    }
}
