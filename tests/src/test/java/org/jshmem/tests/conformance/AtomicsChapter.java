package org.jshmem.tests.conformance;

import static org.jshmem.tests.conformance.Pes.next;
import static org.jshmem.tests.conformance.Refusals.illegal;
import static org.jshmem.tests.conformance.Refusals.outOfBounds;
import static org.jshmem.tests.conformance.Refusals.stale;
import static org.jshmem.tests.conformance.Type.forTypes;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jshmem.Op;
import org.jshmem.RemoteDoubles;
import org.jshmem.RemoteFloats;
import org.jshmem.RemoteInts;
import org.jshmem.RemoteLongs;
import org.jshmem.Shmem;
import org.jshmem.tests.support.Effort;

/** Atomic memory operations, which are also a coarray's {@code atomic_define} and {@code atomic_ref}. */
abstract class AtomicsChapter {
    private static final Map<String, Op> UPDATES = new TreeMap<>(
            Map.of("Add", Op.SUM, "Min", Op.MIN, "Max", Op.MAX, "And", Op.AND, "Or", Op.OR, "Xor", Op.XOR));

    /** One atomic with its operands, and what it makes of an element. */
    private record Case(String name, List<Object> operands, Number after) implements Calls.Arguments {
        boolean fetches() {
            return name.contains("Fetch") || name.contains("Swap");
        }

        @Override
        public List<Object> arguments() {
            return operands;
        }
    }

    private static List<Case> cases(Type type, Number old, Number value) {
        List<Case> cases = new ArrayList<>(List.of(
                new Case("atomicFetch", List.of(), old),
                new Case("atomicSet", List.of(value), value),
                new Case("atomicSwap", List.of(value), value),
                new Case("atomicCompareSwap", List.of(old, value), value),
                new Case("atomicCompareSwap", List.of(value, type.of(3)), old)));
        for (String prefix : List.of("atomic", "atomicFetch")) {
            UPDATES.forEach((name, op) -> {
                if (Model.fits(op, type)) {
                    cases.add(new Case(prefix + name, List.of(value), Model.combine(op, type, old, value)));
                }
            });
            if (!type.isFloating()) {
                cases.add(new Case(prefix + "Inc", List.of(), Model.combine(Op.SUM, type, old, 1)));
            }
        }
        return cases;
    }

    /** Pairs of different values: ordinary ones, and those at which a type wraps or is odd. */
    private static List<List<Number>> pairs(Type type) {
        long most = type == Type.INT ? Integer.MAX_VALUE : Long.MAX_VALUE;
        List<List<Number>> pairs = new ArrayList<>(
                List.of(type.sample(1, 2), type.listOf(-1, 1), type.listOf(1, -1), type.listOf(most, 2)));
        if (type.isFloating()) {
            for (List<Double> odd : List.of(List.of(Double.NaN, 1.0), List.of(0.0, -0.0))) {
                pairs.add(odd.stream().map(type::of).toList());
                pairs.add(pairs.getLast().reversed());
            }
        }
        return pairs;
    }

    @OnEveryJob
    void everyAtomicChangesItsElementAloneAndFetchesTheOldValue(Shmem shmem) {
        forTypes(Type.ATOMIC, type -> {
            Symmetric array = type.alloc(shmem, 3);
            Remote remote = array.on(next(shmem));
            for (List<Number> pair : pairs(type)) {
                Number old = pair.getFirst();
                for (Case atomic : cases(type, old, pair.getLast())) {
                    remote.call("put", 1, old);
                    shmem.fence();
                    assertEquals(atomic.fetches() ? old : null, remote.call(atomic.name(), 1, atomic), "" + atomic);
                    assertHoldsInTheMiddle(shmem, type, remote, atomic);
                    if (atomic.fetches()) {
                        remote.call("put", 1, old);
                        shmem.quiet(); // A fence does not order an Nbi fetch.
                        Object fetch = type.javaArray(type.listOf(7, 7, 7));
                        remote.call(atomic.name() + "Nbi", 1, atomic, fetch, 2);
                        assertHoldsInTheMiddle(shmem, type, remote, atomic);
                        assertEquals(List.of(type.of(7), type.of(7), old), Type.toList(fetch), "" + atomic);
                    }
                }
            }
        });
    }

    private static void assertHoldsInTheMiddle(Shmem shmem, Type type, Remote remote, Case atomic) {
        shmem.quiet();
        Object seen = type.javaArray(type.zeros(3));
        remote.call("get", 0, seen);
        assertEquals(List.of(type.of(0), atomic.after(), type.of(0)), Type.toList(seen), "" + atomic);
    }

    @OnEveryJob
    void everyAtomicChecksItsIndicesAndItsArrayFirst(Shmem shmem) {
        forTypes(Type.ATOMIC, type -> {
            Symmetric whole = type.alloc(shmem, 39);
            Remote remote = whole.slice(1, 37).on(next(shmem));
            Symmetric freed = type.alloc(shmem, 1);
            Remote dead = freed.on(0);
            freed.call("free");
            Object fetch = type.javaArray(type.listOf(7));
            for (Case atomic : cases(type, type.of(0), type.of(5))) {
                String name = atomic.name();
                outOfBounds(() -> remote.call(name, 37, atomic), name, "37");
                outOfBounds(() -> remote.call(name, -1, atomic), name, "-1", "length 37\\b");
                stale(() -> dead.call(name, 0, atomic), name, "free");
                if (atomic.fetches()) {
                    outOfBounds(() -> remote.call(name + "Nbi", 37, atomic, fetch, 0), name, "37");
                    outOfBounds(() -> remote.call(name + "Nbi", 0, atomic, fetch, 4), name, "4");
                }
            }
            outOfBounds(() -> remote.call("atomicUpdate", Op.SUM, 37, fetch, 0, 1), "atomicUpdate", "37");
            outOfBounds(() -> remote.call("atomicUpdate", Op.SUM, 0, fetch, 0, 2), "atomicUpdate", "2");
            for (Op op : Op.values()) {
                if (!UPDATES.containsValue(op) || !Model.fits(op, type)) {
                    illegal(() -> remote.call("atomicUpdate", op, 0, fetch, 0, 1), "atomicUpdate", op.name());
                    illegal(() -> whole.call("atomicUpdate", op, new int[1], new long[1], fetch, 1), op.name());
                }
            }
            shmem.barrierAll();
            assertEquals(type.zeros(39), whole.values());
            assertEquals(type.listOf(7), Type.toList(fetch));
        });
    }

    @OnEveryJob
    void rangesAndBatchesAccumulateFromAllPesAtOnce(Shmem shmem) {
        int count = 300;
        int[] pes = new int[2 * count];
        long[] twice = LongStream.range(0, 2L * count).map(i -> i % count).toArray();
        forTypes(Type.ATOMIC, type -> {
            // Small whole numbers, whose floating sums do not depend on the order.
            IntFunction<List<Number>> values = pe ->
                    Type.SHORT.sample(pe, 2 * count).stream().map(type::of).toList();
            for (Op op :
                    UPDATES.values().stream().filter(op -> Model.fits(op, type)).toList()) {
                Symmetric byRange = type.alloc(shmem, values.apply(-1).subList(0, count));
                Symmetric byBatch = type.alloc(shmem, values.apply(-1).subList(0, count));
                Object mine = type.javaArray(values.apply(shmem.myPe()));
                byRange.on(0).call("atomicUpdate", op, 0, mine, 0, count);
                byRange.on(0).call("atomicUpdate", op, 0, mine, count, count);
                byBatch.call("atomicUpdate", op, pes, twice, mine, 2 * count);
                shmem.barrierAll();

                List<Number> both = Model.fold(op, type, shmem.nPes(), values);
                List<Number> expected = values.apply(-1).subList(0, count);
                if (shmem.myPe() == 0) {
                    expected = Model.combine(op, type, expected, both.subList(0, count));
                    expected = Model.combine(op, type, expected, both.subList(count, 2 * count));
                }
                Model.assertValues(expected, byRange.values(), op + " on a range");
                Model.assertValues(expected, byBatch.values(), op + " in a batch");
            }
        });
    }

    @OnEveryJob
    void aMillionFetchAddsFromEachPeHandOutEveryValueExactlyOnce(Shmem shmem) {
        int draws = Effort.rounds(1_000_000) / Long.SIZE * Long.SIZE;
        RemoteLongs dispenser = shmem.allocLongs(1).on(0);
        long[] drawn = new long[draws / Long.SIZE * shmem.nPes()];
        for (int i = 0; i < draws; i++) {
            long ticket = dispenser.atomicFetchAdd(0, 1);
            drawn[(int) (ticket / Long.SIZE)] |= 1L << ticket;
        }
        shmem.world().reduce(Op.OR, drawn);
        // As many different tickets as draws: none was handed out twice.
        assertEquals(draws * shmem.nPes(), BitSet.valueOf(drawn).cardinality());
    }

    @OnEveryJob
    void compareSwapElectsExactlyOneWinner(Shmem shmem) {
        int elections = Effort.rounds(20_000);
        forTypes(Type.ATOMIC, type -> {
            Remote seats = type.alloc(shmem, elections).on(0);
            int[] winners = new int[elections];
            for (int i = 0; i < elections; i++) {
                Object old = seats.call("atomicCompareSwap", i, type.of(0), type.of(shmem.myPe() + 1));
                winners[i] = old.equals(type.of(0)) ? 1 : 0;
            }
            shmem.world().reduce(Op.SUM, winners);
            assertEquals(0, IntStream.of(winners).filter(count -> count != 1).count(), "seats without one winner");
        });
    }

    @OnEveryJob
    void fetchOrAndFetchAndLoseNoBit(Shmem shmem) {
        RemoteLongs wide = shmem.allocLongs(1).on(0);
        RemoteInts narrow = shmem.allocInts(1).on(0);
        int mine = 1 << shmem.myPe();
        long wrong = 0;
        for (int i = 0; i < Effort.rounds(200_000); i++) {
            wrong |= wide.atomicFetchOr(0, mine) | ~wide.atomicFetchAnd(0, ~mine);
            wrong |= narrow.atomicFetchOr(0, mine) | ~narrow.atomicFetchXor(0, mine);
        }
        assertEquals(0, wrong & mine, "a peer's update set or cleared this PE's bit");
    }

    @OnEveryJob
    void contendedAddsAndSwapsLoseNothing(Shmem shmem) {
        int rounds = Effort.rounds(100_000);
        RemoteFloats floats = shmem.allocFloats(1).on(0);
        RemoteDoubles doubles = shmem.allocDoubles(1).on(0);
        RemoteInts ints = shmem.allocInts(2).on(0);
        long swappedInLessOut = 0;
        for (int i = 1; i <= rounds; i++) {
            floats.atomicAdd(0, 1);
            doubles.atomicAdd(0, 1);
            ints.atomicInc(0);
            swappedInLessOut += i - ints.atomicSwap(1, i);
        }
        shmem.barrierAll();
        int total = rounds * shmem.nPes();
        assertEquals((float) total, floats.atomicFetch(0));
        assertEquals((double) total, doubles.atomicFetch(0));
        assertEquals(total, ints.atomicFetch(0));
        assertEquals(ints.atomicFetch(1), shmem.world().reduce(Op.SUM, swappedInLessOut));
    }
}
