package org.jshmem.internal.record;

import java.util.ArrayList;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The signatures of the types that this PE has used, such as {@code Point(int x, int y)}, by their tags. */
final class Signatures {
    private static final Map<Long, String> USED = new ConcurrentHashMap<>();

    private Signatures() {}

    static String of(Codec codec) {
        StringBuilder text = new StringBuilder();
        codec.describe(text, new ArrayList<>());
        return text.toString();
    }

    /** Returns a signature's tag, and remembers the signature for reports. */
    static long register(String signature) {
        long tag = Hash.tagOf(signature);
        USED.put(tag, signature);
        return tag;
    }

    /** Returns the exception for finding that tag where a value of the wanted type should start. */
    static IllegalArgumentException unexpected(String call, String wanted, long tag) {
        String sent = USED.getOrDefault(tag, "no record, or one of a type that this PE has not used");
        return new IllegalArgumentException(call + ": " + wanted + " is wanted, but what was sent is " + sent
                + ". Read what was written, in the same order. Copies of a type need the same simple name, and"
                + " components of the same names and types");
    }
}
