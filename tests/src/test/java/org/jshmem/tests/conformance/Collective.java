package org.jshmem.tests.conformance;

import static org.jshmem.tests.conformance.Calls.call;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jshmem.ByteArray;
import org.jshmem.Op;
import org.jshmem.SymmetricArray;
import org.jshmem.Team;

/**
 * One collective call on arrays, which can run itself and compare the outcome with the {@link Model}.
 *
 * @param count the elements that each member gives; in an all-to-all, to each member
 * @param seed decides the values, the root, the offsets and the strides
 */
record Collective(Kind kind, Type type, Op op, int count, long seed) {
    enum Kind {
        BROADCAST,
        BROADCAST_IN_PLACE,
        BROADCAST_JAVA,
        FCOLLECT,
        FCOLLECT_IN_PLACE,
        COLLECT,
        COLLECT_IN_PLACE,
        COLLECT_JAVA,
        ALLTOALL,
        ALLTOALL_STRIDED,
        REDUCE,
        REDUCE_IN_PLACE,
        REDUCE_JAVA,
        INCLUSIVE_SCAN,
        INCLUSIVE_SCAN_IN_PLACE,
        EXCLUSIVE_SCAN,
        EXCLUSIVE_SCAN_IN_PLACE;

        static final Set<Kind> MOVING = EnumSet.range(BROADCAST, ALLTOALL_STRIDED);
        static final Set<Kind> COMBINING = EnumSet.range(REDUCE, EXCLUSIVE_SCAN_IN_PLACE);

        boolean is(String trait) {
            return name().contains(trait);
        }
    }

    /** Enough for the source and the dest of any call here. */
    static final int ARENA_BYTES = 1 << 20;

    private static final int SURPLUS = 2;

    Collective {
        count += op == Op.COMPLEX_PROD ? count % 2 : 0;
    }

    /** The sizes in bytes at which the library changes its algorithm, or starts another chunk or share. */
    static int[] switchOvers(int members) {
        return new int[] {64, 512, 512 + 64 * members, 4096, 8192};
    }

    /** Runs the call in an arena, with no barrier around it, and spoils the source as soon as it returns. */
    void check(Team team, ByteArray arena) {
        List<Number> mine = source(team, team.myPe());
        if (kind.is("JAVA")) {
            Model.assertValues(expected(team), Type.toList(runOnJavaArray(team, type.javaArray(mine))), toString());
            return;
        }
        var all = new Symmetric(type, type == Type.BYTE ? arena : (SymmetricArray<?>) call(arena, "as" + type.plural));
        List<Number> expected = expected(team);
        Symmetric dest = all.slice(seed % 5, expected.size() + SURPLUS);
        int apart = ARENA_BYTES / 2 / type.bytes + (int) (seed % 3) + (kind.is("COLLECT") ? team.myPe() : 0);
        Symmetric source = kind.is("IN_PLACE") ? dest.slice(ownPart(team), mine.size()) : all.slice(apart, mine.size());
        dest.call("fill", filler());
        source.set(mine);

        Object total = run(team, dest, source);
        if (!kind.is("IN_PLACE")) {
            assertEquals(-1, Arrays.mismatch(mine.toArray(), source.values().toArray()), "the source of " + this);
        }
        List<Number> outcome = dest.values();
        source.call("fill", filler());

        Model.assertValues(
                Model.concat(List.of(expected, Collections.nCopies(SURPLUS, filler()))), outcome, toString());
        if (total != null) {
            assertEquals((long) expected.size(), total, "the total of " + this);
        }
    }

    private Object runOnJavaArray(Team team, Object values) {
        switch (kind) {
            case BROADCAST_JAVA -> call(team, "broadcast", values, root(team));
            case REDUCE_JAVA -> call(team, "reduce", op, values);
            default -> {
                return call(team, "collect", values);
            }
        }
        return values;
    }

    private Object run(Team team, Symmetric dest, Symmetric source) {
        return switch (kind) {
            case BROADCAST, BROADCAST_IN_PLACE -> call(team, "broadcast", dest, source, root(team));
            case FCOLLECT, FCOLLECT_IN_PLACE -> call(team, "fcollect", dest, source);
            case COLLECT, COLLECT_IN_PLACE -> call(team, "collect", dest, source);
            case ALLTOALL -> call(team, "alltoall", dest, source);
            case ALLTOALL_STRIDED -> call(team, "alltoallStrided", dest, source, destStride(), sourceStride(), count);
            case REDUCE_IN_PLACE -> call(team, "reduce", op, source);
            case REDUCE -> call(team, "reduce", op, dest, source);
            default -> call(team, kind.is("INCLUSIVE") ? "inclusiveScan" : "exclusiveScan", op, dest, source);
        };
    }

    private List<Number> expected(Team team) {
        IntFunction<List<Number>> sources = pe -> source(team, pe);
        if (kind.is("BROADCAST")) {
            return sources.apply(root(team));
        } else if (kind.is("COLLECT")) {
            return Model.concat(team.nPes(), sources);
        } else if (kind.is("ALLTOALL")) {
            return exchanged(team);
        }
        int members = kind.is("REDUCE") ? team.nPes() : team.myPe() + (kind.is("INCLUSIVE") ? 1 : 0);
        return Model.fold(op, type, members, sources);
    }

    private List<Number> exchanged(Team team) {
        List<Number> dest = new ArrayList<>(Collections.nCopies(span(team, destStride()), filler()));
        for (int pe = 0; pe < team.nPes(); pe++) {
            List<Number> source = source(team, pe);
            for (int e = 0; e < count; e++) {
                dest.set((pe * count + e) * destStride(), source.get((team.myPe() * count + e) * sourceStride()));
            }
        }
        return dest;
    }

    private List<Number> source(Team team, int pe) {
        return type.sample(seed * 64 + pe, sourceLength(team, pe));
    }

    private int sourceLength(Team team, int pe) {
        if (kind.name().startsWith("COLLECT")) {
            return count * (int) ((seed + pe) % 3) / 2;
        }
        return kind.is("ALLTOALL") ? span(team, sourceStride()) : count;
    }

    private int ownPart(Team team) {
        return kind.is("COLLECT")
                ? IntStream.range(0, team.myPe())
                        .map(pe -> sourceLength(team, pe))
                        .sum()
                : 0;
    }

    private int span(Team team, int stride) {
        return count == 0 ? 0 : (team.nPes() * count - 1) * stride + 1;
    }

    private int root(Team team) {
        return (int) (seed % team.nPes());
    }

    private int destStride() {
        return kind == Kind.ALLTOALL_STRIDED ? 1 + (int) (seed % 3) : 1;
    }

    private int sourceStride() {
        return kind == Kind.ALLTOALL_STRIDED ? 1 + (int) (seed % 2) : 1;
    }

    private Number filler() {
        return type.of(99);
    }
}
