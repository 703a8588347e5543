package org.jshmem;

import org.jshmem.atomics.Self;
import org.jshmem.heap.Memory;
import org.jspecify.annotations.Nullable;

/**
 * The collectives that move symmetric data unchanged. Small data travels with the arrival. Anything larger is copied
 * straight from array to array between two meetings: after the first every source is ready, and after the second nobody
 * touches another's arrays.
 */
final class Transfers {
    /** A {@code collect}'s payload: these three words, and then the data if it is small. */
    private static final long SOURCE_PLACE = 0;

    private static final long SOURCE_BYTES = 8;
    private static final long DEST_BYTES = 16;
    private static final long DATA = 24;

    private Transfers() {}

    static void synchronize(Crew crew, Call call) {
        crew.enter(call, Hooks.NO_PE, 0);
        try {
            crew.meet(); // It ends with a full fence, which is all that a barrier's quiet has to be.
        } finally {
            crew.leave();
        }
    }

    static void broadcast(Crew crew, SymmetricArray<?> dest, SymmetricArray<?> source, int root) {
        long bytes = bytesOf(source);
        crew.enter(Call.BROADCAST, crew.worldPeOrNone(root), bytes);
        try {
            try {
                checkPair("broadcast", dest, source);
                Checks.pe("broadcast", root, crew.size);
                checkInPlaceOrApart("broadcast", dest, source);
            } catch (RuntimeException e) {
                throw crew.refuse(e);
            }
            crew.setArguments(source.length, dest, source);
            boolean small = bytes <= Crew.SMALL_BYTES;
            if (small && crew.me == root) {
                Memory.copy(source.offset(), crew.outbox(), bytes);
            }
            crew.meet(Fingerprint.of(Call.BROADCAST, source.element, root));
            if (!small) {
                deliverShare(crew, dest, source.offsetOn(crew.pes[root]), bytes);
                crew.finish();
            } else if (crew.me != root || dest.first != source.first) {
                Memory.copy(crew.inbox(root), dest.offset(), bytes);
            }
        } finally {
            crew.leave();
        }
    }

    /** Each member, the root too, delivers one share to all: no CPU idles, and each line of the source is read once. */
    private static void deliverShare(Crew crew, SymmetricArray<?> dest, long source, long bytes) {
        long start = crew.shareStart(crew.me, bytes);
        long share = crew.shareStart(crew.me + 1, bytes) - start;
        for (int pe : crew.pes) {
            if (dest.offsetOn(pe) != source) {
                Memory.copy(source + start, dest.offsetOn(pe) + start, share);
            }
        }
    }

    /** Serves {@code fcollect} too, which differs in that the members must agree on the count. Returns the total. */
    static long collect(Crew crew, Call call, SymmetricArray<?> dest, SymmetricArray<?> source) {
        long bytes = bytesOf(source);
        crew.enter(call, Hooks.NO_PE, bytes);
        try {
            try {
                checkPair(call.label, dest, source);
            } catch (RuntimeException e) {
                throw crew.refuse(e);
            }
            crew.setArgument(0, dest.place());
            crew.setArgument(1, source.length);
            Memory.setLong(crew.outbox() + SOURCE_PLACE, source.place());
            Memory.setLong(crew.outbox() + SOURCE_BYTES, bytes);
            Memory.setLong(crew.outbox() + DEST_BYTES, dest.bytes());
            if (bytes <= Crew.SMALL_BYTES) {
                Memory.copy(source.offset(), crew.outbox() + DATA, bytes);
            }
            crew.meet(Fingerprint.of(call, source.element, 0));
            long total = checkParts(crew, call.label, dest);
            if (copyParts(crew, dest)) {
                crew.finish();
            }
            return total >> dest.element.shift;
        } finally {
            crew.leave();
        }
    }

    /** Every member checks every member's part, so all refuse together. Returns the bytes of all parts. */
    private static long checkParts(Crew crew, String call, SymmetricArray<?> dest) {
        long total = 0;
        for (int member = 0; member < crew.size; member++) {
            total += Memory.getLong(crew.inbox(member) + SOURCE_BYTES);
        }
        long partPlace = dest.place();
        for (int member = 0; member < crew.size; member++) {
            long inbox = crew.inbox(member);
            int shift = dest.element.shift;
            Checks.range(call, "dest", 0, total >> shift, Memory.getLong(inbox + DEST_BYTES) >> shift);
            long place = Memory.getLong(inbox + SOURCE_PLACE);
            long bytes = Memory.getLong(inbox + SOURCE_BYTES);
            if (place != partPlace) {
                Checks.disjoint(call, dest.place(), total, place, bytes);
            }
            partPlace += bytes;
        }
        return total;
    }

    /** Returns whether any part was too large to travel with its arrival. */
    private static boolean copyParts(Crew crew, SymmetricArray<?> dest) {
        boolean anyLarge = false;
        long to = dest.offset();
        for (int member = 0; member < crew.size; member++) {
            long inbox = crew.inbox(member);
            long bytes = Memory.getLong(inbox + SOURCE_BYTES);
            long original = Self.offsetOf(crew.pes[member], Memory.getLong(inbox + SOURCE_PLACE));
            anyLarge |= bytes > Crew.SMALL_BYTES;
            if (original != to) {
                Memory.copy(bytes > Crew.SMALL_BYTES ? original : inbox + DATA, to, bytes);
            }
            to += bytes;
        }
        return anyLarge;
    }

    static void alltoall(Crew crew, SymmetricArray<?> dest, SymmetricArray<?> source) {
        long bytes = bytesOf(source);
        crew.enter(Call.ALLTOALL, Hooks.NO_PE, bytes);
        try {
            try {
                checkPair("alltoall", dest, source);
                if (source.length % crew.size != 0) {
                    throw new IllegalArgumentException("alltoall: the source's length is " + source.length
                            + ", but must be a multiple of the team's size, " + crew.size);
                }
                Checks.range("alltoall", "dest", 0, source.length, dest.length);
                Checks.disjoint("alltoall", dest.offset(), bytes, source.offset(), bytes);
            } catch (RuntimeException e) {
                throw crew.refuse(e);
            }
            crew.setArguments(source.length, dest, source);
            boolean small = bytes <= Crew.SMALL_BYTES;
            if (small) {
                Memory.copy(source.offset(), crew.outbox(), bytes);
            }
            crew.meet(Fingerprint.of(Call.ALLTOALL, source.element, 0));
            long block = bytes / crew.size;
            // Each starts with its own block, so that they do not all read one PE's memory at once.
            for (int i = 0, member = crew.me; i < crew.size; i++, member = member + 1 == crew.size ? 0 : member + 1) {
                long from = small ? crew.inbox(member) : source.offsetOn(crew.pes[member]);
                Memory.copy(from + crew.me * block, dest.offset() + member * block, block);
            }
            if (!small) {
                crew.finish();
            }
        } finally {
            crew.leave();
        }
    }

    static void alltoallStrided(
            Crew crew,
            SymmetricArray<?> dest,
            SymmetricArray<?> source,
            long destStride,
            long sourceStride,
            long count) {
        String call = Call.ALLTOALL_STRIDED.label;
        // No array has 2^48 elements, so the clamp changes no verdict.
        long total = Math.clamp(count, -1, 1L << 48) * crew.size;
        crew.enter(Call.ALLTOALL_STRIDED, Hooks.NO_PE, bytesOf(source) == 0 ? 0 : total << source.element.shift);
        try {
            try {
                checkPair(call, dest, source);
                Blocks.check(call, "dest", 0, destStride, 1, count < 0 ? count : total, dest.length);
                Blocks.check(call, "source", 0, sourceStride, 1, total, source.length);
                Blocks.checkDisjoint(call, dest.element, dest.first, destStride, source.first, sourceStride, 1, total);
            } catch (RuntimeException e) {
                throw crew.refuse(e);
            }
            crew.setArguments(count, dest, source);
            crew.setArgument(3, destStride);
            crew.setArgument(4, sourceStride);
            crew.meet(Fingerprint.of(Call.ALLTOALL_STRIDED, source.element, 0));
            for (int member = 0; member < crew.size; member++) {
                long from =
                        (source.offsetOn(crew.pes[member]) >> source.element.shift) + crew.me * count * sourceStride;
                long to = dest.first + member * count * destStride;
                Blocks.copy(source.element, from, sourceStride, to, destStride, 1, count);
            }
            crew.finish();
        } finally {
            crew.leave();
        }
    }

    /** Tolerates null, which is refused later, at the meeting. */
    static long bytesOf(@Nullable Span array) {
        return array == null ? 0 : array.bytes();
    }

    static void checkPair(String call, Span dest, Span source) {
        dest.allocation.checkLive(call);
        source.allocation.checkLive(call);
        if (dest.element != source.element) {
            throw new IllegalArgumentException(call + ": dest holds " + dest.element + " and source holds "
                    + source.element + ", but they must have one type");
        }
    }

    /** Checks that dest can take the whole source, and starts where it does or else shares nothing with it. */
    static void checkInPlaceOrApart(String call, Span dest, Span source) {
        Checks.range(call, "dest", 0, source.length, dest.length);
        if (dest.first != source.first) {
            Checks.disjoint(call, dest.offset(), source.bytes(), source.offset(), source.bytes());
        }
    }
}
