package org.jshmem.bench;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.LongFunction;
import org.jshmem.bench.cold.FirstRecord;
import org.jshmem.bench.harness.Result;
import org.jshmem.bench.records.FieldsOnPes;
import org.jshmem.bench.twins.FieldsOnStreams;
import org.jshmem.bench.twins.JoinOnStreams;

/** The whole programs of the group {@code records}, beside their twins. Their files are in the page cache. */
record RecordPrograms(Metric metric, int pes, boolean brief, Launches launches) {
    private static final long LINES_BYTES = 500_000_000;
    private static final long JOIN_BYTES = 250_000_000;
    private static final int BRIEF_DIVISOR = 1000;
    private static final int FIRST_RECORD_RUNS = 5;

    /** The program's time, then its twins' and its ratio. */
    List<Result> measure() throws IOException, InterruptedException {
        if (metric == Metric.RECORD_FIRST) {
            double[] nanos = new double[brief ? 1 : FIRST_RECORD_RUNS];
            for (int run = 0; run < nanos.length; run++) {
                nanos[run] = launch(FirstRecord.class).figure("nanos");
            }
            return Launches.medianAndWorst(metric, 0, nanos);
        }
        try (TemporaryFolder folder = new TemporaryFolder()) {
            return Jobs.withRatio(metric == Metric.LINES ? lines(folder.path) : join(folder.path));
        }
    }

    private List<Result> lines(Path folder) throws IOException, InterruptedException {
        Path file = folder.resolve("orders.csv");
        writeOrders(file, LINES_BYTES / (brief ? BRIEF_DIVISOR : 1), 1_000_000);
        Finished streams = Launches.onStreams(pes, FieldsOnStreams.class, file.toString());
        Finished own = launch(FieldsOnPes.class, file.toString());
        WholeProgram.requireSameChecksum(own, streams, metric.idOf(GroupBy.STREAMS));
        return List.of(
                Result.median(metric.id(), 0, own.figure("nanos")),
                Result.median(metric.idOf(GroupBy.STREAMS), 0, streams.figure("nanos")));
    }

    private List<Result> join(Path folder) throws IOException, InterruptedException {
        long bytes = JOIN_BYTES / (brief ? BRIEF_DIVISOR : 1);
        String customers = folder.resolve("customers.csv").toString();
        String orders = folder.resolve("orders.csv").toString();
        writeOrders(Path.of(orders), bytes, writeCustomers(Path.of(customers), bytes));
        WholeProgram.compile("Join", folder);
        // The example runs between the twins, so that it is next in time to both.
        Finished streams = Launches.onStreams(pes, JoinOnStreams.class, customers, orders);
        Finished own = launches.launch(metric, launches.isAskedToBind(), folder, "Join", List.of(customers, orders));
        Finished concurrent =
                Launches.onStreams(pes, JoinOnStreams.class, customers, orders, GroupBy.CONCURRENT.name());
        for (Finished twin : List.of(streams, concurrent)) {
            if (!totalsOf(twin).equals(totalsOf(own)) || totalsOf(own).isEmpty()) {
                throw new IOException("the joins disagree:\n" + own.output() + "and on streams:\n" + twin.output());
            }
        }
        return List.of(
                Result.median(metric.id(), 0, own.nanos()),
                Result.median(metric.idOf(GroupBy.STREAMS), 0, streams.nanos()),
                Result.median(metric.idOf(GroupBy.CONCURRENT), 0, concurrent.nanos()));
    }

    private Finished launch(Class<?> main, String... arguments) throws IOException, InterruptedException {
        return launches.launch(metric, launches.isAskedToBind(), main, List.of(arguments));
    }

    private static List<String> totalsOf(Finished join) {
        return join.output().lines().filter(line -> line.startsWith("Total")).toList();
    }

    private static long writeCustomers(Path file, long bytes) throws IOException {
        return writeRows(
                file,
                bytes,
                "id,name,street,city,email",
                id -> id + ",Customer " + id + "," + id % 997 + " Long Street,City " + id % 503 + ",customer" + id
                        + "@example.com");
    }

    private static void writeOrders(Path file, long bytes, long customers) throws IOException {
        SplittableRandom random = new SplittableRandom(1);
        writeRows(
                file,
                bytes,
                "customer,cents,order,product,date",
                order -> random.nextLong(customers) + "," + random.nextInt(100_000) + "," + order + ",product-"
                        + random.nextInt(10_000) + ",2026-12-" + random.nextInt(10, 29));
    }

    /** Writes rows of ASCII until the file has that many bytes, and returns their number. */
    private static long writeRows(Path file, long bytes, String header, LongFunction<String> row) throws IOException {
        long rows = 0;
        try (Writer out = Files.newBufferedWriter(file)) {
            out.write(header + "\n");
            for (long written = 0; written < bytes; rows++) {
                String text = row.apply(rows);
                out.write(text);
                out.write('\n');
                written += text.length() + 1;
            }
        }
        return rows;
    }
}
