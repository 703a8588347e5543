package org.jshmem.profile;

import java.util.List;
import java.util.stream.Stream;
import org.jshmem.Operation;

/** How the profile treats an operation. */
@SuppressWarnings("EnumOrdinal")
enum OperationKind {
    /** Never waits for another PE. Its bytes are data that it moves. */
    ONE_SIDED,

    /** Moves data, and may wait for other PEs. */
    DATA_COLLECTIVE,

    /** May wait for other PEs. Its bytes, such as those that it allocates or waits for, are not a message. */
    SYNCHRONIZING;

    /** By ordinal. The JIT folds a look-up in an immutable list, as it does not one in an array. */
    private static final List<OperationKind> KINDS =
            Stream.of(Operation.values()).map(OperationKind::classify).toList();

    static boolean waits(Operation operation) {
        return KINDS.get(operation.ordinal()) != ONE_SIDED;
    }

    static boolean movesData(Operation operation) {
        return KINDS.get(operation.ordinal()) != SYNCHRONIZING;
    }

    private static OperationKind classify(Operation operation) {
        return switch (operation) {
            case BROADCAST, COLLECT, FCOLLECT, ALLTOALL, ALLTOALL_STRIDED -> DATA_COLLECTIVE;
            case REDUCE, INCLUSIVE_SCAN, EXCLUSIVE_SCAN, LOCATE -> DATA_COLLECTIVE;
            case LOCK, WAIT, AWAIT, ALL_STORE_SYNC, BARRIER, SYNC, FOR_EACH -> SYNCHRONIZING;
            case ALLOC, RESIZE, FREE, SPLIT, DESTROY -> SYNCHRONIZING;
            case WRITE, SAVE, LOAD -> SYNCHRONIZING;
            case FLUSH, RECEIVE, FINISH -> SYNCHRONIZING;
            case LINES -> SYNCHRONIZING;
            case ALLTOALLV, ROUTE, EXCHANGE, REDISTRIBUTE -> SYNCHRONIZING; // Their parts count as the messages.
            default -> ONE_SIDED;
        };
    }
}
