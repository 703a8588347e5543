package org.jshmem.internal.collective;

import org.jshmem.Op;
import org.jshmem.Operation;
import org.jshmem.atomics.sync.TeamSlot;
import org.jshmem.internal.element.Element;
import org.jshmem.internal.element.Operator;
import org.jspecify.annotations.Nullable;

/**
 * The one body of every reduction and scan of arrays. It combines the members' operands in team order, so that the bits
 * depend on neither the size, the hosts nor the timing. It works a piece at a time, in Java arrays that stay in the
 * first-level cache: the JIT vectorises neither a loop that writes the mapping nor one that reads floating numbers there.
 */
@SuppressWarnings("NullAway.Init") // The fields are set by start.
final class Fold {
    static final int PIECE_BYTES = TeamSlot.PAYLOAD_BYTES;

    private static final int ARRAYS = 3;

    /** Where the operands come from. Indices count elements, and a piece is a Java array that is used from 0. */
    interface Source {
        void load(int member, long index, Object piece, int count);
    }

    /** Where the results go. */
    interface Sink {
        /** A reduction's result, which is the same for all members. */
        void storeTotal(long index, Object piece, int count);

        /** One member's result of a scan. That member's operand has been loaded, so the result may replace it. */
        default void storePrefix(int member, long index, Object piece, int count) {
            throw new AssertionError("this sink takes no scan");
        }
    }

    private final @Nullable Object[] arraysByType = new Object[ARRAYS * Element.values().length];

    private Operation operation;
    private Element element;
    private Op op;
    private Operator operator;
    private Object result;
    private Object operand;
    private Object earlier;

    /** Prepares for one reduction or scan. */
    void start(Operation operation, Element element, Op op) {
        this.operation = operation;
        if (this.element != element || this.op != op) {
            result = array(element, 0);
            operand = array(element, 1);
            earlier = array(element, 2);
            operator = element.operator(op);
            this.element = element;
            this.op = op;
        }
    }

    /** Folds the elements from {@code start} up to {@code end}, of the team's first {@code members}. */
    void run(Source source, Sink sink, int members, long start, long end) {
        for (long index = start; index < end; index += PIECE_BYTES >> element.shift) {
            int count = (int) Math.min(PIECE_BYTES >> element.shift, end - index);
            for (int member = 0; member < members; member++) {
                if (operation == Operation.EXCLUSIVE_SCAN) {
                    keepEarlier(member, count);
                }
                // The first operand is taken as it is: adding the identity would turn -0.0 into 0.0.
                source.load(member, index, member == 0 ? result : operand, count);
                if (member > 0) {
                    operator.combine(result, operand, count);
                }
                if (operation != Operation.REDUCE) {
                    sink.storePrefix(member, index, operation == Operation.EXCLUSIVE_SCAN ? earlier : result, count);
                }
            }
            if (operation == Operation.REDUCE) {
                sink.storeTotal(index, result, count);
            }
        }
    }

    /** A piece that the caller may use between two runs. */
    Object spare() {
        return operand;
    }

    private void keepEarlier(int member, int count) {
        if (member == 0) {
            operator.fillWithIdentity(earlier, count);
        } else {
            System.arraycopy(result, 0, earlier, 0, count);
        }
    }

    @SuppressWarnings("EnumOrdinal")
    private Object array(Element element, int which) {
        int index = ARRAYS * element.ordinal() + which;
        Object array = arraysByType[index];
        if (array == null) {
            array = element.access().newArray(PIECE_BYTES >> element.shift);
            arraysByType[index] = array;
        }
        return array;
    }
}
