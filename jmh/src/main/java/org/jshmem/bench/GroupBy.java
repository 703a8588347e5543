package org.jshmem.bench;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import org.jshmem.bench.harness.Result;
import org.jshmem.bench.messages.GroupByOnPes;
import org.jshmem.bench.twins.GroupByOnStreams;

/** A group-by on a mailbox and on parallel streams, each timed from launch to exit on one file. */
final class GroupBy {
    static final Peer STREAMS = new Peer.Twin("streams");
    static final Peer CONCURRENT = new Peer.Twin("concurrent");

    private GroupBy() {}

    /** The mailbox's time, then its twins'. */
    static List<Result> measure(Metric metric, int pes, boolean brief, Launches launches)
            throws IOException, InterruptedException {
        int keys = metric == Metric.GROUP_BY ? 100_000 : 1_000_000;
        try (TemporaryFolder folder = new TemporaryFolder()) {
            String file = writeRows(folder.path.resolve("rows.csv"), brief ? 20_000 : 5_000_000, keys);
            // The mailbox runs between the twins, so that it is next in time to both.
            Finished streams = Launches.onStreams(pes, GroupByOnStreams.class, file);
            Finished own = launches.launch(metric, launches.isAskedToBind(), GroupByOnPes.class, List.of(file));
            Finished concurrent = Launches.onStreams(pes, GroupByOnStreams.class, file, CONCURRENT.name());
            WholeProgram.requireSameChecksum(own, streams, metric.idOf(STREAMS));
            WholeProgram.requireSameChecksum(own, concurrent, metric.idOf(CONCURRENT));
            return List.of(
                    Result.median(metric.id(), 0, own.nanos()),
                    Result.median(metric.idOf(STREAMS), 0, streams.nanos()),
                    Result.median(metric.idOf(CONCURRENT), 0, concurrent.nanos()));
        }
    }

    private static String writeRows(Path file, int rows, int keys) throws IOException {
        SplittableRandom random = new SplittableRandom(1);
        try (Writer out = Files.newBufferedWriter(file)) {
            for (int row = 0; row < rows; row++) {
                out.write("customer-" + random.nextInt(keys) + "," + random.nextInt(10_000) + "\n");
            }
        }
        return file.toString();
    }
}
