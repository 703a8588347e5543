package org.jshmem;

import org.jshmem.heap.Memory;

/** Collectives of one value, as 64 bits that travel in the cache line of the arrival. Each takes one meeting. */
final class ValueCollectives {
    private ValueCollectives() {}

    /** Reduces or scans a {@code long}, or the bits of a {@code double}. */
    static long fold(Crew crew, Call call, Element element, Op op, long bits) {
        crew.enter(call, Hooks.NO_PE, call == Call.REDUCE_BOOLEAN ? 1 : Long.BYTES);
        try {
            try {
                check(call, element, op);
            } catch (RuntimeException e) {
                throw crew.refuse(e);
            }
            Memory.setLong(crew.outbox(), bits);
            crew.meet(Fingerprint.of(call, element, op));
            int operands = Reductions.operands(crew, call);
            if (operands == 0) {
                return element == Element.LONG
                        ? LongKernel.identity(op)
                        : Double.doubleToRawLongBits(DoubleKernel.identity(op));
            }
            long result = Memory.getLong(crew.inbox(0));
            for (int member = 1; member < operands; member++) {
                result = apply(element, op, result, Memory.getLong(crew.inbox(member)));
            }
            return result;
        } finally {
            crew.leave();
        }
    }

    static long broadcast(Crew crew, Element element, long bits, int root) {
        crew.enter(Call.BROADCAST_VALUE, crew.worldPeOrNone(root), 1L << element.shift);
        try {
            if (root < 0 || root >= crew.size) {
                throw crew.refuse(Checks.badPe("broadcast", root, crew.size));
            }
            Memory.setLong(crew.outbox(), bits);
            crew.meet(Fingerprint.of(Call.BROADCAST_VALUE, element, root));
            return Memory.getLong(crew.inbox(root));
        } finally {
            crew.leave();
        }
    }

    /** Fills an array that has an element for each member, of which the caller has set its own. */
    static void fcollect(Crew crew, Element element, Object values) {
        crew.enter(Call.FCOLLECT_VALUE, Hooks.NO_PE, 1L << element.shift);
        try {
            Kernel kernel = element.kernel();
            kernel.store(values, crew.me, crew.outbox(), 1);
            crew.meet(Fingerprint.of(Call.FCOLLECT_VALUE, element, 0));
            for (int member = 0; member < crew.size; member++) {
                kernel.load(crew.inbox(member), values, member, 1);
            }
        } finally {
            crew.leave();
        }
    }

    private static void check(Call call, Element element, Op op) {
        if (call != Call.REDUCE_BOOLEAN) {
            element.checkReducible(call.label, op, 1);
        } else if (op != Op.AND && op != Op.OR && op != Op.XOR) {
            throw new IllegalArgumentException("reduce: " + op + " does not apply to boolean; use one of AND, OR, XOR");
        }
    }

    private static long apply(Element element, Op op, long a, long b) {
        if (element == Element.LONG) {
            return LongKernel.apply(op, a, b);
        }
        return Double.doubleToRawLongBits(
                DoubleKernel.apply(op, Double.longBitsToDouble(a), Double.longBitsToDouble(b)));
    }
}
