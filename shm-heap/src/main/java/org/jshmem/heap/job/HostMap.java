package org.jshmem.heap.job;

import java.io.Serializable;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Which host each PE of a job runs on. Hosts are numbered in the order of their first PEs.
 *
 * @param names of the hosts, as the user wrote them
 * @param hostOfPe a host's number for each PE
 */
public record HostMap(List<String> names, List<Integer> hostOfPe) implements Serializable {
    /** Takes the name of each PE's host. */
    public static HostMap of(List<String> nameOfPe) {
        List<String> names = List.copyOf(new LinkedHashSet<>(nameOfPe));
        return new HostMap(names, nameOfPe.stream().map(names::indexOf).toList());
    }

    public int size() {
        return names.size();
    }

    public int pes() {
        return hostOfPe.size();
    }

    public int hostOf(int pe) {
        return hostOfPe.get(pe);
    }

    public int[] pesOn(int host) {
        return IntStream.range(0, pes()).filter(pe -> hostOf(pe) == host).toArray();
    }

    /** Returns, for instance, {@code host a} or {@code hosts a, b}. */
    public String nameHostsOf(BitSet pes) {
        Set<String> hosts = new LinkedHashSet<>();
        pes.stream().forEach(pe -> hosts.add(names.get(hostOf(pe))));
        return (hosts.size() == 1 ? "host " : "hosts ") + String.join(", ", hosts);
    }
}
