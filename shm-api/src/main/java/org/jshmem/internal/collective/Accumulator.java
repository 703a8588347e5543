package org.jshmem.internal.collective;

import org.jshmem.Op;
import org.jshmem.Operation;
import org.jshmem.atomics.ElementAccess;
import org.jshmem.atomics.sync.TeamSlot;
import org.jshmem.internal.element.Arithmetic;
import org.jshmem.internal.element.Element;
import org.jshmem.internal.team.CollectiveKind;
import org.jshmem.internal.team.CollectiveRound;
import org.jshmem.internal.team.TeamState;
import org.jspecify.annotations.Nullable;

/**
 * Combines the members' operands, a piece of up to 4 KiB at a time and in team order, so that the bits depend on neither
 * the size nor the timing. It works in Java arrays that stay in the first-level cache, because the JIT vectorises
 * neither a loop that writes the mapping nor one that reads floating numbers from it.
 */
@SuppressWarnings("NullAway.Init") // The fields are set by start.
final class Accumulator {
    static final int PIECE_BYTES = TeamSlot.PAYLOAD_BYTES;

    private static final int ARRAYS = 3;

    private final @Nullable Object[] arraysByType = new Object[ARRAYS * Element.values().length];
    private Element element;
    private ElementAccess access;
    private Arithmetic arithmetic;
    private Object result;
    private Object operand;
    private Object earlier;
    private Op op;

    /** How many members' operands make one member's result. */
    static int operands(TeamState team, CollectiveKind kind) {
        if (kind.operation == Operation.REDUCE) {
            return team.size;
        }
        return kind.operation == Operation.INCLUSIVE_SCAN ? team.me + 1 : team.me;
    }

    /** Prepares for one collective. */
    void start(Element element, Op op) {
        this.op = op;
        if (this.element != element) {
            result = array(element, 0);
            operand = array(element, 1);
            earlier = array(element, 2);
            access = element.access();
            arithmetic = element.arithmetic();
            this.element = element;
        }
    }

    /** Takes in a member's operand. The first is taken as it is: adding the identity would turn -0.0 into 0.0. */
    void add(int member, long offset, int count) {
        access.load(offset, member == 0 ? result : operand, 0, count);
        combine(member, count);
    }

    /** As {@link #add(int, long, int)}, from a Java array. */
    @SuppressWarnings("SuspiciousSystemArraycopy")
    void add(int member, Object array, int from, int count) {
        System.arraycopy(array, from, member == 0 ? result : operand, 0, count);
        combine(member, count);
    }

    /** Combines the payloads of the first members; of none, that gives the identity. */
    void addPayloads(CollectiveRound round, int members, int count) {
        if (members == 0) {
            arithmetic.fillWithIdentity(op, result, count);
        }
        for (int member = 0; member < members; member++) {
            add(member, round.inbox(member), count);
        }
    }

    /** Takes in a member's operand, and in a scan stores that member's result. The two offsets may be equal. */
    void fold(CollectiveKind kind, int member, long from, long to, int count) {
        keepPrevious(kind, member, count);
        add(member, from, count);
        if (kind != CollectiveKind.REDUCE) {
            access.store(kind == CollectiveKind.EXCLUSIVE_SCAN ? earlier : result, 0, to, count);
        }
    }

    /** Likewise, in place in a Java array. */
    void fold(CollectiveKind kind, int member, Object array, int from, int count) {
        keepPrevious(kind, member, count);
        add(member, array, from, count);
        if (kind != CollectiveKind.REDUCE) {
            System.arraycopy(kind == CollectiveKind.EXCLUSIVE_SCAN ? earlier : result, 0, array, from, count);
        }
    }

    void store(long offset, int count) {
        access.store(result, 0, offset, count);
    }

    void store(Object array, int from, int count) {
        System.arraycopy(result, 0, array, from, count);
    }

    private void keepPrevious(CollectiveKind kind, int member, int count) {
        if (kind != CollectiveKind.EXCLUSIVE_SCAN) {
            return;
        }
        if (member == 0) {
            arithmetic.fillWithIdentity(op, earlier, count);
        } else {
            System.arraycopy(result, 0, earlier, 0, count);
        }
    }

    private void combine(int member, int count) {
        if (member > 0) {
            arithmetic.combine(op, result, operand, count);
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
