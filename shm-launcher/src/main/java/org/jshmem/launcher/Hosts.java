package org.jshmem.launcher;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;
import org.jshmem.heap.job.JobLayout;

/**
 * Hosts with their slots, and how PEs are placed on them. What cannot be followed gives an
 * {@link IllegalArgumentException}.
 *
 * @param slots by the host's name, in the order of first mention. Every host has at least one, and the launcher's host
 *     has {@link ThisHost#name}
 * @param limits the most PEs that a host may get, for those hosts that have a limit
 */
record Hosts(Map<String, Integer> slots, Map<String, Integer> limits) {
    /** Reads {@code a:4,b,b,c[1-3]:2}, where each mention without a number is one slot. */
    static Hosts inList(String list) {
        Tally tally = new Tally(ThisHost.current());
        for (String entry : HostNames.expand(list)) {
            String[] fields = entry.split(":", 2);
            tally.add(fields[0], fields.length == 1 ? 1 : count(fields[1]));
        }
        return tally.hosts();
    }

    /** Reads a number of slots. Open MPI's {@code *} and {@code auto} stand for the CPUs. */
    static int count(String number) {
        int slots = number.equals("*") || number.equals("auto") ? cpus() : Arguments.whole(number);
        if (slots < 0) {
            throw new IllegalArgumentException("a host has 0 slots or more, not '" + number + "'");
        }
        return slots;
    }

    static int cpus() {
        return Math.min(Runtime.getRuntime().availableProcessors(), JobLayout.MAX_PES);
    }

    /** The same hosts, with that many slots each. */
    Hosts withEach(int count) {
        Map<String, Integer> equal = new LinkedHashMap<>(slots);
        equal.replaceAll((_, _) -> count);
        return new Hosts(equal, limits);
    }

    int total() {
        return (int)
                Math.min(slots.values().stream().mapToLong(Integer::longValue).sum(), Integer.MAX_VALUE);
    }

    /**
     * Returns the host of each of that many PEs. They fill each host in turn, or are dealt one to each host that has a
     * slot left. More PEs than slots are spread evenly, as far as the limits allow.
     */
    List<String> place(int pes, boolean dealt) {
        List<String> names = List.copyOf(slots.keySet());
        List<String> placed = new ArrayList<>();
        Map<String, Integer> taken = new HashMap<>();
        if (dealt) {
            deal(pes, name -> slots.getOrDefault(name, 0), placed, taken);
        } else {
            slots.forEach((name, count) -> {
                int here = Math.min(count, pes - placed.size());
                taken.put(name, here);
                placed.addAll(Collections.nCopies(here, name));
            });
        }
        deal(pes, name -> limits.getOrDefault(name, pes), placed, taken);
        if (placed.size() < pes) {
            throw new IllegalArgumentException("the host file's max_slots allow " + placed.size() + " PEs in all, not "
                    + pes + ": run fewer PEs, add a host, or raise max_slots");
        }
        if (!dealt) {
            placed.sort(Comparator.comparingInt(names::indexOf));
        }
        return placed;
    }

    /** Checks the places of a whole job, in which {@code -N} or another program may have overfilled a host. */
    void requireWithinLimits(List<String> hostOfPe) {
        limits.forEach((name, limit) -> {
            int pes = Collections.frequency(hostOfPe, name);
            if (pes > limit) {
                throw new IllegalArgumentException("host " + name + " would get " + pes + " PEs, but has max_slots="
                        + limit + ": run fewer PEs there, or raise max_slots");
            }
        });
    }

    /** Gives one PE to each host in turn, until all are placed or every host has reached its capacity. */
    private void deal(int pes, ToIntFunction<String> capacity, List<String> placed, Map<String, Integer> taken) {
        int before;
        do {
            before = placed.size();
            for (String name : slots.keySet()) {
                if (placed.size() < pes && taken.getOrDefault(name, 0) < capacity.applyAsInt(name)) {
                    taken.merge(name, 1, Integer::sum);
                    placed.add(name);
                }
            }
        } while (placed.size() > before);
    }

    /** Adds up the mentions of each host, however its name is spelt. */
    static final class Tally {
        private final HostNames names;
        private final Map<String, Integer> slots = new LinkedHashMap<>();
        private final Map<String, Integer> slotsBeyond = new HashMap<>();

        Tally(ThisHost thisHost) {
            names = new HostNames(thisHost);
        }

        /** Returns the name by which the job knows that host. */
        String add(String host, int more) {
            String name = names.canonical(host);
            slots.merge(name, more, Tally::sum);
            if (slots.size() > JobLayout.MAX_PES) {
                throw HostNames.tooMany();
            }
            return name;
        }

        /** Gives a host a limit, which lies that many PEs above its slots. */
        void limit(String name, int beyondSlots) {
            slotsBeyond.merge(name, beyondSlots, Tally::sum);
        }

        void exclude(String host) {
            slots.remove(names.canonical(host));
        }

        /** Leaves out the hosts that have no slot. */
        Hosts hosts() {
            slots.values().removeIf(count -> count == 0);
            if (slots.isEmpty()) {
                throw new IllegalArgumentException("every host has '0' slots: give at least one of them a slot");
            }
            Map<String, Integer> limits = new HashMap<>(slotsBeyond);
            limits.keySet().retainAll(slots.keySet());
            limits.replaceAll((name, beyond) -> sum(slots.getOrDefault(name, 0), beyond));
            return new Hosts(slots, limits);
        }

        private static int sum(int first, int second) {
            return (int) Math.min((long) first + second, Integer.MAX_VALUE);
        }
    }
}
