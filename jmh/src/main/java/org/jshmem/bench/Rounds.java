package org.jshmem.bench;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jshmem.bench.Comparison.Pairing;
import org.jshmem.bench.Comparison.Row;
import org.jshmem.bench.harness.Result;
import org.jshmem.bench.harness.Statistics;

/** The nanoseconds that JShmem and each peer have taken for one metric, round by round. */
final class Rounds {
    static final String OSHMEM = "Open MPI, `shmem_`";
    static final String MPI = "Open MPI, `MPI_`";
    static final String FLOOR = "C floor";
    static final String BASELINE = "Baseline";

    final Metric metric;
    private final List<Double> jshmem = new ArrayList<>();
    private final Map<String, List<Double>> peers = new LinkedHashMap<>();

    Rounds(Metric metric) {
        this.metric = metric;
    }

    void add(String peer, double nanos) {
        peers.computeIfAbsent(peer, _ -> new ArrayList<>()).add(nanos);
    }

    /** Adds what {@link Jobs} has measured: JShmem, and the metric's own peers. */
    void addAll(List<Result> results) {
        for (Result result : results) {
            if (!result.metric().equals(metric.id())) {
                add("`" + result.metric() + "`", result.value());
            } else if (result.statistic().equals("median")) {
                jshmem.add(result.value());
            }
        }
    }

    /** Open MPI counts with the faster of its two interfaces, by their medians. */
    Optional<Row> row() {
        List<Double> floor = peers.get(FLOOR);
        if (floor == null) {
            return Optional.empty();
        }
        return Stream.of(OSHMEM, MPI)
                .flatMap(name -> Stream.ofNullable(peers.get(name)))
                .min(Comparator.comparingDouble(times -> Statistics.median(Comparison.unboxed(times))))
                .map(openMpi -> new Row(metric, jshmem, openMpi, floor));
    }

    /** Whatever the {@link #row} does not show, such as which of Open MPI's interfaces took how long. */
    List<Pairing> pairings() {
        List<String> shown =
                row().isEmpty() ? List.of() : peers.containsKey(MPI) ? List.of(FLOOR) : List.of(FLOOR, OSHMEM);
        return peers.entrySet().stream()
                .filter(peer -> !shown.contains(peer.getKey()))
                .map(peer -> new Pairing(metric, peer.getKey(), jshmem, peer.getValue()))
                .toList();
    }

    /** The last round, as a line of progress. */
    String latest() {
        return Report.format("%-20s JShmem %,.2f ns", metric.id(), jshmem.getLast())
                + peers.entrySet().stream()
                        .map(peer -> Report.format(
                                "; %s %,.2f",
                                peer.getKey().replace("`", ""), peer.getValue().getLast()))
                        .collect(Collectors.joining());
    }
}
