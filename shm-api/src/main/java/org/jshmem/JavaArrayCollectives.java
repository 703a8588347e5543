package org.jshmem;

import java.lang.reflect.Array;
import org.jshmem.atomics.TeamSlot;
import org.jshmem.heap.Memory;
import org.jspecify.annotations.Nullable;

/** Collectives of ordinary Java arrays. Peers cannot read those, so they pass through the payloads piece by piece. */
final class JavaArrayCollectives {
    static final long LONGEST_ARRAY = Integer.MAX_VALUE - 8;

    private JavaArrayCollectives() {}

    static void reduce(Crew crew, Element element, Op op, Object values) {
        int length = lengthOf(values);
        crew.enter(Call.REDUCE_ARRAY, Hooks.NO_PE, (long) length << element.shift);
        try {
            try {
                element.checkReducible("reduce", op, Array.getLength(values));
            } catch (RuntimeException e) {
                throw crew.refuse(e);
            }
            int from = 0;
            do {
                int count = piece(element, length - from);
                element.kernel().store(values, from, crew.outbox(), count);
                crew.setArgument(0, length);
                crew.meet(Fingerprint.of(Call.REDUCE_ARRAY, element, op));
                System.arraycopy(Reductions.foldPayloads(crew, element, op, crew.size, count), 0, values, from, count);
                from += count;
            } while (from < length);
        } finally {
            crew.leave();
        }
    }

    static void broadcast(Crew crew, Element element, Object values, int root) {
        int length = lengthOf(values);
        crew.enter(Call.BROADCAST_ARRAY, crew.worldPeOrNone(root), (long) length << element.shift);
        try {
            try {
                Checks.pe("broadcast", root, crew.size);
                checkPresent("broadcast", values);
            } catch (RuntimeException e) {
                throw crew.refuse(e);
            }
            int from = 0;
            do {
                int count = piece(element, length - from);
                if (crew.me == root) {
                    element.kernel().store(values, from, crew.outbox(), count);
                }
                crew.setArgument(0, length);
                crew.meet(Fingerprint.of(Call.BROADCAST_ARRAY, element, root));
                if (crew.me != root) {
                    element.kernel().load(crew.inbox(root), values, from, count);
                }
                from += count;
            } while (from < length);
        } finally {
            crew.leave();
        }
    }

    static Object collect(Crew crew, Element element, Object mine) {
        int length = lengthOf(mine);
        crew.enter(Call.COLLECT_ARRAY, Hooks.NO_PE, (long) length << element.shift);
        try {
            try {
                checkPresent("collect", mine);
            } catch (RuntimeException e) {
                throw crew.refuse(e);
            }
            Memory.setLong(crew.outbox(), length);
            crew.meet(Fingerprint.of(Call.COLLECT_ARRAY, element, 0));
            long[] starts = new long[crew.size + 1];
            long longest = 0;
            for (int member = 0; member < crew.size; member++) {
                long theirs = Memory.getLong(crew.inbox(member));
                starts[member + 1] = starts[member] + theirs;
                longest = Math.max(longest, theirs);
            }
            if (starts[crew.size] > LONGEST_ARRAY) {
                throw new IllegalArgumentException("collect: the parts have " + starts[crew.size]
                        + " elements, but a Java array holds at most " + LONGEST_ARRAY + "; collect symmetric arrays");
            }
            Kernel kernel = element.kernel();
            Object all = kernel.newArray((int) starts[crew.size]);
            for (long from = 0; from < longest; from += piece(element, longest)) {
                kernel.store(mine, (int) Math.min(from, length), crew.outbox(), piece(element, length - from));
                crew.finish();
                for (int member = 0; member < crew.size; member++) {
                    long to = Math.min(starts[member] + from, starts[member + 1]);
                    kernel.load(crew.inbox(member), all, (int) to, piece(element, starts[member + 1] - to));
                }
            }
            return all;
        } finally {
            crew.leave();
        }
    }

    /** How many of the remaining elements go in the next payload. */
    private static int piece(Element element, long remaining) {
        return Math.clamp(remaining, 0, TeamSlot.PAYLOAD_BYTES >> element.shift);
    }

    /** Tolerates null, which is refused later, at the meeting. */
    private static int lengthOf(@Nullable Object array) {
        return array == null ? 0 : Array.getLength(array);
    }

    private static void checkPresent(String call, @Nullable Object array) {
        if (array == null) {
            throw new NullPointerException(call + ": the array is null; every member passes one");
        }
    }
}
