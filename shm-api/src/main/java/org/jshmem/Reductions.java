package org.jshmem;

import org.jshmem.atomics.TeamSlot;
import org.jshmem.heap.Memory;

/**
 * Reductions and scans of symmetric arrays. Operands are always combined in team order, so the bits depend on neither
 * the size nor the timing.
 *
 * <p>Small sources travel with the arrival, and each member works out its own result. Of a large array each member
 * takes one share, for all members' results. Nobody else touches that share, which is why it works in place. Partial
 * results are kept in a Java array: the JIT vectorises a loop from the mapping to an array, but not one that also
 * writes the mapping, since it cannot tell two ranges of it apart.
 */
final class Reductions {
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
        Kernel kernel = element.kernel();
        Object result = crew.scratch(element, 0);
        if (operands == 0) {
            kernel.fillWithIdentity(op, result, count);
            return result;
        }
        kernel.load(crew.inbox(0), result, 0, count);
        for (int member = 1; member < operands; member++) {
            kernel.combine(op, result, crew.inbox(member), count);
        }
        return result;
    }

    private static void reduce(Crew crew, Op op, SymmetricArray<?> dest, SymmetricArray<?> source, long at, int count) {
        Kernel kernel = source.element.kernel();
        Object result = crew.scratch(source.element, 0);
        kernel.load(source.offsetOn(crew.pes[0]) + at, result, 0, count);
        for (int member = 1; member < crew.size; member++) {
            kernel.combine(op, result, source.offsetOn(crew.pes[member]) + at, count);
        }
        for (int pe : crew.pes) {
            kernel.store(result, 0, dest.offsetOn(pe) + at, count);
        }
    }

    private static void scanInclusive(
            Crew crew, Op op, SymmetricArray<?> dest, SymmetricArray<?> source, long at, int count) {
        Kernel kernel = source.element.kernel();
        Object sofar = crew.scratch(source.element, 0);
        for (int member = 0; member < crew.size; member++) {
            accumulate(kernel, op, member, sofar, source.offsetOn(crew.pes[member]) + at, count);
            kernel.store(sofar, 0, dest.offsetOn(crew.pes[member]) + at, count);
        }
    }

    private static void scanExclusive(
            Crew crew, Op op, SymmetricArray<?> dest, SymmetricArray<?> source, long at, int count) {
        Kernel kernel = source.element.kernel();
        Object sofar = crew.scratch(source.element, 0);
        Object result = crew.scratch(source.element, 1);
        kernel.fillWithIdentity(op, sofar, count);
        for (int member = 0; member < crew.size; member++) {
            // In place, a member's operand has to be read before its result is written.
            System.arraycopy(sofar, 0, result, 0, count);
            accumulate(kernel, op, member, sofar, source.offsetOn(crew.pes[member]) + at, count);
            kernel.store(result, 0, dest.offsetOn(crew.pes[member]) + at, count);
        }
    }

    /** The first operand is taken as it is: combining it with the identity would turn -0.0 into 0.0. */
    private static void accumulate(Kernel kernel, Op op, int member, Object sofar, long operand, int count) {
        if (member == 0) {
            kernel.load(operand, sofar, 0, count);
        } else {
            kernel.combine(op, sofar, operand, count);
        }
    }
}
