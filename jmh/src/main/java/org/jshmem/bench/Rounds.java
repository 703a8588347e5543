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

    /** The statistic of the slowest among several launches. */
    static final String WORST = "worst";

    private static final String OWN = "JShmem";
    private static final List<String> PERCENTILES = List.of("p50", "p99", "p99.9");

    final Metric metric;
    private final List<Double> jshmem = new ArrayList<>();

    /** JShmem's slowest launch in each round, if a round has several. */
    private final List<Double> worst = new ArrayList<>();

    private final Map<String, List<Double>> peers = new LinkedHashMap<>();

    /** By percentile, and then by peer or {@link #OWN}. */
    private final Map<String, Map<String, List<Double>>> percentiles = new LinkedHashMap<>();

    Rounds(Metric metric) {
        this.metric = metric;
    }

    void add(String peer, double nanos) {
        listOf(peers, peer).add(nanos);
    }

    /** Adds what {@link Jobs} has measured: JShmem, and the metric's own peers. */
    void addAll(List<Result> results) {
        for (Result result : results) {
            boolean own = result.metric().equals(metric.id());
            String name = "`" + result.metric() + "`";
            if (result.statistic().equals("median")) {
                (own ? jshmem : listOf(peers, name)).add(result.value());
            } else if (result.statistic().equals(WORST)) {
                worst.add(result.value());
            } else if (PERCENTILES.contains(result.statistic())) {
                listOf(percentiles.computeIfAbsent(result.statistic(), _ -> new LinkedHashMap<>()), own ? OWN : name)
                        .add(result.value());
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
                .map(openMpi -> new Row(metric, jshmem, worst(), openMpi, floor));
    }

    /** Whatever the {@link #row} does not show, such as which of Open MPI's interfaces took how long. */
    List<Pairing> pairings() {
        List<String> shown =
                row().isEmpty() ? List.of() : peers.containsKey(MPI) ? List.of(FLOOR) : List.of(FLOOR, OSHMEM);
        List<Pairing> pairings = new ArrayList<>();
        peers.forEach((peer, times) -> {
            if (!shown.contains(peer)) {
                pairings.add(new Pairing(metric, peer, jshmem, worst(), times));
            }
        });
        percentiles.forEach((percentile, byPeer) -> byPeer.forEach((peer, times) -> {
            if (!peer.equals(OWN)) {
                List<Double> own = listOf(byPeer, OWN);
                pairings.add(new Pairing(metric, peer + ", both at " + percentile, own, own, times));
            }
        }));
        return pairings;
    }

    private List<Double> worst() {
        return worst.isEmpty() ? jshmem : worst;
    }

    private static List<Double> listOf(Map<String, List<Double>> lists, String name) {
        return lists.computeIfAbsent(name, _ -> new ArrayList<>());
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
