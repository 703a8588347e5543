package org.jshmem.tests.conformance;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jshmem.ByteArray;
import org.jshmem.Shmem;
import org.jshmem.Team;

/**
 * A seeded sequence of splits, collectives and destructions. Every PE draws the same numbers and keeps the members
 * of every team, its own or not, as lists; it makes the calls of the teams that it is in.
 */
final class RandomProgram {
    private record Known(List<Integer> members, Optional<Team> team) {}

    private final Shmem shmem;
    private final ByteArray arena;
    private final long seed;
    private final SplittableRandom random;
    private final List<Known> teams = new ArrayList<>();

    RandomProgram(Shmem shmem, ByteArray arena, long seed) {
        this.shmem = shmem;
        this.arena = arena;
        this.seed = seed;
        random = new SplittableRandom(seed);
        teams.add(new Known(IntStream.range(0, shmem.nPes()).boxed().toList(), Optional.of(shmem.world())));
    }

    void run(int steps) {
        for (int step = 0; step < steps; step++) {
            try {
                step();
            } catch (AssertionError e) {
                throw new AssertionError("seed " + seed + ", step " + step + ": " + e.getMessage(), e);
            }
        }
        teams.stream().skip(1).forEach(known -> known.team().ifPresent(Team::destroy));
    }

    private void step() {
        int index = random.nextBoolean() ? random.nextInt(teams.size()) : random.nextInt(Math.min(2, teams.size()));
        Known known = teams.get(index);
        switch (random.nextInt(16)) {
            case 0 -> splitStrided(known);
            case 1 -> splitByColour(known);
            case 2 -> split2d(known);
            case 3, 4, 5 -> {
                if (index > 0) {
                    teams.remove(index).team().ifPresent(Team::destroy);
                }
            }
            default -> {
                Collective collective = randomCollective(known.members().size());
                known.team().ifPresent(team -> collective.check(team, arena));
            }
        }
    }

    private Collective randomCollective(int members) {
        Collective.Kind kind = oneOf(List.of(Collective.Kind.values()));
        Type type = oneOf(Type.ALL);
        int[] edges = Collective.switchOvers(members);
        int bytes = edges[random.nextInt(edges.length)];
        if (Collective.Kind.COMBINING.contains(kind) && random.nextInt(8) == 0) {
            bytes = 4096 * members;
        } else if (random.nextInt(3) == 0) {
            bytes = random.nextBoolean() ? bytes / members : random.nextInt(bytes);
        }
        int count = Math.max(0, bytes / type.bytes + random.nextInt(-2, 3));
        return new Collective(kind, type, oneOf(Model.operators(type)), count, random.nextInt(1 << 30));
    }

    private void splitStrided(Known parent) {
        int n = parent.members().size();
        int start = random.nextInt(n);
        int stride = oneOf(List.of(-2, -1, 1, 1, 2, 3));
        int size = 1 + random.nextInt(1 + (stride > 0 ? n - 1 - start : start) / Math.abs(stride));
        Optional<Team> child = parent.team().flatMap(team -> team.splitStrided(start, stride, size));
        add(parent, IntStream.range(0, size).map(i -> start + i * stride).boxed(), child);
    }

    private void splitByColour(Known parent) {
        int[] colours = random.ints(parent.members().size(), 0, 2).toArray();
        int[] keys = random.ints(parent.members().size(), -2, 3).toArray();
        Optional<Team> child = parent.team().map(team -> team.split(colours[team.myPe()], keys[team.myPe()]));
        addGroups(parent, pe -> colours[pe], Comparator.comparingInt(pe -> keys[pe]), child);
    }

    private void split2d(Known parent) {
        int columns = 1 + random.nextInt(parent.members().size() + 1);
        Optional<Team.Grid> grid = parent.team().map(team -> team.split2d(columns));
        addGroups(parent, pe -> pe / columns, Comparator.naturalOrder(), grid.map(Team.Grid::row));
        addGroups(parent, pe -> pe % columns, Comparator.naturalOrder(), grid.map(Team.Grid::column));
    }

    private void addGroups(
            Known parent, Function<Integer, Integer> group, Comparator<Integer> order, Optional<Team> mine) {
        IntStream.range(0, parent.members().size())
                .boxed()
                .collect(Collectors.groupingBy(group, TreeMap::new, Collectors.toList()))
                .values()
                .forEach(pes -> add(parent, pes.stream().sorted(order), mine));
    }

    private void add(Known parent, Stream<Integer> numbersInParent, Optional<Team> mine) {
        List<Integer> members = numbersInParent.map(parent.members()::get).toList();
        boolean member = members.contains(shmem.myPe());
        if (member) {
            assertEquals(members, Pes.members(shmem, mine.orElseThrow()));
        }
        teams.add(new Known(members, member ? mine : Optional.empty()));
    }

    private <T> T oneOf(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
