package org.jshmem;

import org.jshmem.atomics.TeamSlot;
import org.jshmem.heap.Memory;

/**
 * Reductions and scans of symmetric arrays. Operands are always combined in team order, so the bits depend on neither
 * the size nor the timing.
 *
 * <p>Small sources travel with the arrival, and each member works out its own result. Of a large array each member
 * takes one share, for all members' results. Nobody else touches that share, which is why it works in place. The
 * arithmetic is done in small Java arrays, because the JIT vectorises neither a loop that writes the mapping nor one
 * that reads floating numbers from it.
 */
final class Reductions {
    /** The uses of a crew's scratch arrays. */
    private static final int RESULT = 0;

    private static final int OPERAND = 1;
    private static final int EARLIER = 2;

    private Reductions() {}

    static void run(Crew crew, Call call, Op op, SymmetricArray<?> dest, SymmetricArray<?> source) {
        long bytes = Transfers.bytesOf(source);
        crew.enter(call, Hooks.NO_PE, bytes);
        try {
            try {
                Transfers.checkPair(call.label, dest, source);
                source.element.checkReducible(call.label, op, source.length);
                Transfers.checkInPlaceOrApart(call.label, dest, source);
            } catch (RuntimeException e) {
                throw crew.refuse(e);
            }
            Element element = source.element;
            crew.setArguments(source.length, dest, source);
            if (bytes <= Crew.SMALL_BYTES) {
                Memory.copy(source.offset(), crew.outbox(), bytes);
                crew.meet(Fingerprint.of(call, element, op));
                Object result = foldPayloads(crew, element, op, operands(crew, call), (int) source.length);
                element.kernel().store(result, 0, dest.offset(), (int) source.length);
                return;
            }
            crew.meet(Fingerprint.of(call, element, op));
            long end = crew.shareStart(crew.me + 1, bytes);
            for (long at = crew.shareStart(crew.me, bytes); at < end; at += TeamSlot.PAYLOAD_BYTES) {
                int count = (int) (Math.min(TeamSlot.PAYLOAD_BYTES, end - at) >> element.shift);
                switch (call) {
                    case INCLUSIVE_SCAN -> scanInclusive(crew, op, dest, source, at, count);
                    case EXCLUSIVE_SCAN -> scanExclusive(crew, op, dest, source, at, count);
                    default -> reduce(crew, op, dest, source, at, count);
                }
            }
            crew.finish();
        } finally {
            crew.leave();
        }
    }

    /** How many members' operands make this member's result. */
    static int operands(Crew crew, Call call) {
        if (call.operation == Operation.REDUCE) {
            return crew.size;
        }
        return call.operation == Operation.INCLUSIVE_SCAN ? crew.me + 1 : crew.me;
    }

    /** Combines the payloads of the first members, and returns the scratch array that holds the result. */
    static Object foldPayloads(Crew crew, Element element, Op op, int operands, int count) {
        Object result = crew.scratch(element, RESULT);
        if (operands == 0) {
            element.kernel().fillWithIdentity(op, result, count);
        }
        for (int member = 0; member < operands; member++) {
            accumulate(crew, element, op, member, crew.inbox(member), count);
        }
        return result;
    }

    private static void reduce(Crew crew, Op op, SymmetricArray<?> dest, SymmetricArray<?> source, long at, int count) {
        Object result = crew.scratch(source.element, RESULT);
        for (int member = 0; member < crew.size; member++) {
            accumulate(crew, source.element, op, member, source.offsetOn(crew.pes[member]) + at, count);
        }
        for (int pe : crew.pes) {
            source.element.kernel().store(result, 0, dest.offsetOn(pe) + at, count);
        }
    }

    private static void scanInclusive(
            Crew crew, Op op, SymmetricArray<?> dest, SymmetricArray<?> source, long at, int count) {
        Object result = crew.scratch(source.element, RESULT);
        for (int member = 0; member < crew.size; member++) {
            accumulate(crew, source.element, op, member, source.offsetOn(crew.pes[member]) + at, count);
            source.element.kernel().store(result, 0, dest.offsetOn(crew.pes[member]) + at, count);
        }
    }

    private static void scanExclusive(
            Crew crew, Op op, SymmetricArray<?> dest, SymmetricArray<?> source, long at, int count) {
        Kernel kernel = source.element.kernel();
        Object result = crew.scratch(source.element, RESULT);
        Object earlier = crew.scratch(source.element, EARLIER);
        kernel.fillWithIdentity(op, result, count);
        for (int member = 0; member < crew.size; member++) {
            // In place, a member's operand has to be read before its result is written.
            System.arraycopy(result, 0, earlier, 0, count);
            accumulate(crew, source.element, op, member, source.offsetOn(crew.pes[member]) + at, count);
            kernel.store(earlier, 0, dest.offsetOn(crew.pes[member]) + at, count);
        }
    }

    /**
     * Takes a member's operand into the result. The first is taken as it is: combining it with the identity would turn
     * -0.0 into 0.0.
     */
    private static void accumulate(Crew crew, Element element, Op op, int member, long offset, int count) {
        Kernel kernel = element.kernel();
        Object loaded = crew.scratch(element, member == 0 ? RESULT : OPERAND);
        kernel.load(offset, loaded, 0, count);
        if (member > 0) {
            kernel.combine(op, crew.scratch(element, RESULT), loaded, count);
        }
    }
}
