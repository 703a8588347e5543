package org.jshmem.profile;

import java.util.EnumSet;
import java.util.Set;
import org.jshmem.Operation;

/** Sorts operations for the profile. A mask and an ordinal answer within a scalar operation's budget. */
@SuppressWarnings("EnumOrdinal")
final class Kinds {
    private static final Set<Operation> DATA_COLLECTIVES = EnumSet.of(
            Operation.BROADCAST,
            Operation.COLLECT,
            Operation.FCOLLECT,
            Operation.ALLTOALL,
            Operation.ALLTOALL_STRIDED,
            Operation.REDUCE,
            Operation.INCLUSIVE_SCAN,
            Operation.EXCLUSIVE_SCAN);

    private static final Set<Operation> OTHER_WAITS = EnumSet.of(
            Operation.LOCK,
            Operation.WAIT,
            Operation.AWAIT,
            Operation.ALL_STORE_SYNC,
            Operation.BARRIER,
            Operation.SYNC,
            Operation.ALLOC,
            Operation.RESIZE,
            Operation.FREE,
            Operation.SPLIT,
            Operation.DESTROY);

    private static final long WAITS = mask(DATA_COLLECTIVES) | mask(OTHER_WAITS);

    private Kinds() {}

    /** Whether the call may have to wait for another PE. */
    static boolean waits(Operation operation) {
        return ((WAITS >>> operation.ordinal()) & 1) != 0;
    }

    /** Whether its bytes are data that it moves, and not what it allocates or waits for. */
    static boolean movesData(Operation operation) {
        return !OTHER_WAITS.contains(operation);
    }

    private static long mask(Set<Operation> operations) {
        long mask = 0;
        for (Operation operation : operations) {
            mask |= 1L << operation.ordinal();
        }
        return mask;
    }
}
