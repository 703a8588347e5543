package org.jshmem.tests.conformance;

import static org.jshmem.tests.conformance.RaggedChapter.mismatch;
import static org.jshmem.tests.conformance.Refusals.illegal;
import static org.jshmem.tests.conformance.Refusals.refused;
import static org.jshmem.tests.conformance.Refusals.stale;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.jshmem.DeadlockException;
import org.jshmem.Shmem;
import org.jshmem.ShmemException;
import org.jshmem.Team;
import org.junit.jupiter.api.function.Executable;

/** A team's collectives of records, and {@code owner}. */
abstract class RecordsChapter {
    enum Side {
        BUY,
        SELL
    }

    sealed interface Item {
        int target();
    }

    private record Flat(int target, long serial) implements Item {}

    private record Deep(int target, String text, Side side, List<Item> more) implements Item {}

    private record Note(List<String> words) {}

    private record Unfit(Map<String, String> map) {}

    /** Refuses to be built on one PE, once a test says which. */
    private record Picky(int value) {
        static volatile RuntimeException objection;

        Picky {
            if (objection != null) {
                throw objection;
            }
        }
    }

    @OnEveryJob
    void routeDeliversEachRecordInTheSendersOrderAndThenItsOwn(Shmem shmem) {
        Team team = Pes.reversed(shmem);
        // The largest passes through the staging buffers in several pieces.
        for (int most : new int[] {1, 4, 300, 40_000}) {
            List<Item> expected = new ArrayList<>();
            for (int sender = 0; sender < team.nPes(); sender++) {
                expected.addAll(items(sender, most, team.nPes()));
            }
            List<Item> mine = items(team.myPe(), most, team.nPes());

            if (most < 1000) {
                assertEquals(expected, team.collect(Item.class, mine));
            }
            List<Item> routed = team.route(Item.class, mine, Item::target);
            List<Flat> flat = team.route(Flat.class, flatOnes(mine), Flat::target);

            expected.removeIf(item -> item.target() != team.myPe());
            assertEquals(expected, routed);
            assertEquals(flatOnes(expected), flat);
            assertTrue(routed.add(null) && flat.add(null), "the results are modifiable");
        }
    }

    @OnEveryJob
    void aRecordIsCopiedAtTheCallEvenForItsOwnMember(Shmem shmem) {
        Team team = shmem.world();
        Note note = new Note(new ArrayList<>(List.of("sent")));

        List<Note> copies = List.of(
                team.route(Note.class, List.of(note), _ -> team.myPe()).getFirst(),
                team.collect(Note.class, List.of(note)).get(team.myPe()),
                team.broadcast(Note.class, note, 0),
                team.reduce((left, _) -> left, note));
        note.words.clear();

        assertEquals(Collections.nCopies(4, new Note(List.of("sent"))), copies);
    }

    @OnEveryJob
    void reduceFoldsFromTheLeftAndAllGetOneResult(Shmem shmem) {
        Team team = Pes.reversed(shmem);
        String nested = IntStream.range(0, team.nPes())
                .mapToObj(Integer::toString)
                .reduce((a, b) -> "(" + a + b + ")")
                .orElseThrow();
        Note mine = new Note(List.of("" + team.myPe()));

        String folded = team.reduce(String.class, (a, b) -> "(" + a + b + ")", "" + team.myPe());
        Note joined = team.reduce((a, b) -> a.words.addAll(b.words) ? a : null, mine);
        long drawn = team.reduce(Long.class, (_, _) -> System.nanoTime(), 0L);

        assertEquals(nested, folded);
        assertEquals(IntStream.range(0, team.nPes()).mapToObj(Integer::toString).toList(), joined.words);
        assertEquals(1, Arrays.stream(team.fcollect(drawn)).distinct().count());
    }

    @OnEveryJob
    void broadcastReadsOnlyTheRootsValueAndNullTravels(Shmem shmem) {
        Team team = Pes.reversed(shmem);
        Note loud = new Note(Collections.nCopies(100_000, "é世"));
        for (int root = 0; root < team.nPes(); root += 3) {
            assertEquals(loud, team.broadcast(Note.class, team.myPe() == root ? loud : null, root));
            assertNull(team.broadcast(Item.class, team.myPe() == root ? null : new Flat(0, 0), root));
        }
        assertEquals(Collections.nCopies(team.nPes(), null), team.collect(Double.class, Arrays.asList((Double) null)));
    }

    @OnEveryJob
    void allMembersGiveAKeyTheSameOwner(Shmem shmem) {
        @SuppressWarnings("ArrayRecordComponent")
        record Key(Side side, int[] path) {}
        Team team = shmem.world();
        List<Integer> owners = new ArrayList<>();
        for (int i = 0; i < 200; i++) {
            owners.addAll(List.of(team.owner(i), team.owner("k" + i), team.owner(new Key(Side.SELL, new int[] {i}))));
        }

        assertEquals(team.broadcast(String.class, owners.toString(), 0), owners.toString());
        assertEquals(
                IntStream.range(0, team.nPes()).boxed().toList(),
                owners.stream().distinct().sorted().toList());
    }

    @OnEveryJob
    void whatOneMemberRefusesOfRecordsAllDo(Shmem shmem) {
        Team team = Pes.reversed(shmem);
        int n = team.nPes();
        boolean last = team.myPe() == n - 1;
        Deep loop = new Deep(0, "", null, new ArrayList<>());
        loop.more.add(last ? loop : null);

        illegal(() -> team.broadcast(Unfit.class, null, 0), "broadcast", "java.util.Map", "component map");
        illegal(() -> team.collect(Object.class, List.of()), "collect", "java.lang.Object is not a record");
        illegal(() -> team.route(Item.class, List.of(loop), Item::target), "route", "contains itself");
        illegal(() -> team.broadcast(String.class, "", last ? n : 0), "broadcast", "no PE " + n);
        refused(NullPointerException.class, () -> team.collect(Long.class, last ? null : List.of()), "collection");
        refused(NullPointerException.class, () -> team.reduce((a, _) -> a, last ? null : new Flat(0, 0)), "null");

        assertEquals(n, team.reduce(Integer.class, Integer::sum, 1));
        team.destroy();
        stale(() -> team.route(Long.class, List.of(), _ -> 0), "route", "destroyed");
        stale(() -> team.owner(1), "owner", "destroyed");
    }

    @WithPeers
    @SuppressWarnings("StaticAssignmentOfThrowable") // A record's constructor can reach no other field.
    void aMemberWhoseCodeThrowsGetsItsExceptionAndTheOthersHearOfIt(Shmem shmem) {
        Team team = Pes.reversed(shmem);
        int n = team.nPes();
        boolean last = team.myPe() == n - 1;
        Error error = new AssertionError("no way");
        RuntimeException exception = new ArithmeticException("no sum");

        fails(team, n - 1, error, () -> team.route(Long.class, List.of(1L), _ -> last ? thrown(error) : 0));
        fails(team, 0, exception, () -> team.reduce(Integer.class, (_, _) -> thrown(exception), 1));
        Picky value = new Picky(1);
        Picky.objection = last ? exception : null;
        fails(team, n - 1, exception, () -> team.broadcast(Picky.class, value, 0));
        Picky.objection = null;
        refused(
                last ? IllegalArgumentException.class : ShmemException.class,
                () -> team.route(Long.class, List.of(1L), _ -> last ? n : 0),
                "route: the function gave " + n,
                "members are 0 to " + (n - 1));
        refused(
                RuntimeException.class,
                () -> team.reduce(Long.class, (a, b) -> team.broadcast(a + b, 0), 1L),
                "inside this team's reduce");

        assertEquals(n, team.reduce(Integer.class, Integer::sum, 1));
    }

    @WithPeers
    void differentTypesOrCallsOfRecordsAreAMismatch(Shmem shmem) {
        mismatch(
                shmem,
                t -> t.route(Note.class, List.of(), _ -> 0),
                t -> t.route(Flat.class, List.of(), _ -> 0),
                "route of Flat\\(int target, long serial\\)");
        mismatch(
                shmem, t -> t.reduce(Long.class, Long::sum, 1L), t -> t.reduce((a, _) -> a, new Picky(1)), "reduce of");
        mismatch(shmem, t -> t.broadcast(Long.class, 1L, 0), t -> t.broadcast(Long.class, 1L, 1), "broadcast.*root 1");
        mismatch(shmem, t -> t.collect(new long[1]), t -> t.collect(Long.class, List.of()), "collect\\(\\)");
    }

    @WithPeers
    void aRouteThatAMemberHasLeftIsADeadlock(Shmem shmem) {
        Team team = Pes.reversed(shmem);
        if (shmem.myPe() == 1) {
            shmem.close();
        } else {
            refused(
                    DeadlockException.class,
                    () -> team.route(Long.class, List.of(1L), _ -> 0),
                    "route",
                    "PE 1",
                    "RecordsChapter.java");
        }
    }

    private static void fails(Team team, int member, Throwable cause, Executable call) {
        if (team.myPe() == member) {
            assertSame(cause, assertThrows(Throwable.class, call));
        } else {
            refused(ShmemException.class, call, "member " + member + " ", cause.toString());
        }
    }

    private static <E extends Throwable> int thrown(E thrown) throws E {
        throw thrown;
    }

    private static List<Item> items(int sender, int most, int members) {
        SplittableRandom random = new SplittableRandom(31L * sender + most);
        List<Item> items = new ArrayList<>();
        for (int serial = random.nextInt(most / 2, most + 1); serial > 0; serial--) {
            int target = random.nextInt(members);
            Flat flat = new Flat(target, (long) sender << 32 | serial);
            items.add(
                    random.nextBoolean() ? flat : new Deep(target, "№" + serial, Side.BUY, Arrays.asList(flat, null)));
        }
        return items;
    }

    private static List<Flat> flatOnes(List<Item> items) {
        return items.stream()
                .filter(Flat.class::isInstance)
                .map(Flat.class::cast)
                .toList();
    }
}
