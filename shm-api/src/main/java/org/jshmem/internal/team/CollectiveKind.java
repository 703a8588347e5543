package org.jshmem.internal.team;

import java.util.List;
import org.jshmem.Operation;

/** The collective calls, as far as members must agree on them. */
public enum CollectiveKind {
    /** A later rendezvous within a call on which all have agreed. */
    CONTINUE("the end of a collective", Operation.SYNC, Detail.NONE),
    /** Replaces a call that threw, so that a late member does not carry it out alone. */
    ABANDONED("a call given up after a deadlock or an error", Operation.SYNC, Detail.NONE),
    BARRIER("barrier", Operation.BARRIER, Detail.NONE),
    SYNC("sync", Operation.SYNC, Detail.NONE),
    ALL_STORE_SYNC("allStoreSync", Operation.ALL_STORE_SYNC, Detail.NONE, "counter at heap offset"),
    ALLOC("alloc", Operation.ALLOC, Detail.TYPE, "length", "alignment"),
    ALLOC_GLOBAL("allocGlobal", Operation.ALLOC, Detail.TYPE, "length"),
    SAVE_GLOBAL("save", Operation.BARRIER, Detail.NONE, "global array at offset"),
    LOAD_GLOBAL("load", Operation.BARRIER, Detail.NONE, "global array at offset"),
    FOR_EACH("forEach", Operation.FOR_EACH, Detail.NONE, "count"),
    ALLOC_LOCKS("allocLocks", Operation.ALLOC, Detail.NONE, "count"),
    ALLOC_COUNTER("allocStoreCounter", Operation.ALLOC, Detail.NONE),
    RESIZE("resize", Operation.RESIZE, Detail.TYPE, "length", "array at heap offset"),
    FREE("free", Operation.FREE, Detail.NONE, "object at heap offset"),
    SPLIT("split", Operation.SPLIT, Detail.NONE),
    SPLIT_STRIDED("splitStrided", Operation.SPLIT, Detail.NONE, "start", "stride", "size"),
    SPLIT_2D("split2d", Operation.SPLIT, Detail.NONE, "columns"),
    DESTROY("destroy", Operation.DESTROY, Detail.NONE),
    BROADCAST("broadcast", Operation.BROADCAST, Detail.ROOT, Names.COUNT, Names.DEST, Names.SOURCE),
    COLLECT("collect", Operation.COLLECT, Detail.TYPE, Names.DEST),
    FCOLLECT("fcollect", Operation.FCOLLECT, Detail.TYPE, Names.DEST, Names.COUNT),
    ALLTOALL("alltoall", Operation.ALLTOALL, Detail.TYPE, Names.COUNT, Names.DEST, Names.SOURCE),
    ALLTOALL_STRIDED(
            "alltoallStrided",
            Operation.ALLTOALL_STRIDED,
            Detail.TYPE,
            Names.COUNT,
            Names.DEST,
            Names.SOURCE,
            "destStride",
            "sourceStride"),
    REDUCE("reduce", Operation.REDUCE, Detail.OP, Names.COUNT, Names.DEST, Names.SOURCE),
    INCLUSIVE_SCAN("inclusiveScan", Operation.INCLUSIVE_SCAN, Detail.OP, Names.COUNT, Names.DEST, Names.SOURCE),
    EXCLUSIVE_SCAN("exclusiveScan", Operation.EXCLUSIVE_SCAN, Detail.OP, Names.COUNT, Names.DEST, Names.SOURCE),
    BROADCAST_VALUE("broadcast", Operation.BROADCAST, Detail.ROOT),
    FCOLLECT_VALUE("fcollect", Operation.FCOLLECT, Detail.TYPE),
    REDUCE_VALUE("reduce", Operation.REDUCE, Detail.OP),
    REDUCE_BOOLEAN("reduce", Operation.REDUCE, Detail.OP),
    INCLUSIVE_SCAN_VALUE("inclusiveScan", Operation.INCLUSIVE_SCAN, Detail.OP),
    EXCLUSIVE_SCAN_VALUE("exclusiveScan", Operation.EXCLUSIVE_SCAN, Detail.OP),
    BROADCAST_ARRAY("broadcast", Operation.BROADCAST, Detail.ROOT, "Java array of length"),
    COLLECT_ARRAY("collect", Operation.COLLECT, Detail.TYPE),
    REDUCE_ARRAY("reduce", Operation.REDUCE, Detail.OP, "Java array of length"),
    ALLTOALLV("alltoallv", Operation.ALLTOALLV, Detail.TYPE),
    BROADCAST_STRING("broadcast", Operation.BROADCAST, Detail.ROOT),
    FCOLLECT_STRING("fcollect", Operation.FCOLLECT, Detail.TYPE),
    BROADCAST_RECORD("broadcast", Operation.BROADCAST, Detail.NONE, "a record from root"),
    COLLECT_RECORDS("collect", Operation.COLLECT, Detail.NONE),
    REDUCE_RECORD("reduce", Operation.REDUCE, Detail.NONE),
    ROUTE("route", Operation.ROUTE, Detail.NONE),
    LINES("lines", Operation.LINES, Detail.NONE),
    LOCATE("locate", Operation.LOCATE, Detail.OP),
    WRITE("write", Operation.WRITE, Detail.NONE),
    SAVE("save", Operation.SAVE, Detail.TYPE),
    LOAD("load", Operation.LOAD, Detail.TYPE),
    ALLOC_DOMAIN("allocDomain", Operation.ALLOC, Detail.NONE),
    REDISTRIBUTE("redistribute", Operation.REDISTRIBUTE, Detail.TYPE, "domain at heap offset", "to heap offset"),
    SHAPE_OF("shapeOf", Operation.LOAD, Detail.NONE),
    ALLOC_MAILBOX("allocMailbox", Operation.ALLOC, Detail.NONE, "capacity");

    /** What the fingerprint holds beside the call: nothing, the type, or the type and one of the other two. */
    enum Detail {
        NONE,
        TYPE,
        OP,
        ROOT
    }

    private static final class Names {
        static final String COUNT = "count";
        static final String DEST = "dest at heap offset";
        static final String SOURCE = "source at heap offset";
    }

    public final String label;
    public final Operation operation;
    final Detail detail;
    final int arguments;

    @SuppressWarnings("ImmutableEnumChecker") // List.of is.
    final List<String> argumentNames;

    CollectiveKind(String label, Operation operation, Detail detail, String... argumentNames) {
        this.label = label;
        this.operation = operation;
        this.detail = detail;
        this.arguments = argumentNames.length;
        this.argumentNames = List.of(argumentNames);
    }

    /** The name of the call as programs write it, which for the world's barrier and sync is Shmem's. */
    String label(boolean isWorld) {
        if (isWorld && (this == BARRIER || this == SYNC)) {
            return this == BARRIER ? "barrierAll" : "syncAll";
        }
        return label;
    }
}
