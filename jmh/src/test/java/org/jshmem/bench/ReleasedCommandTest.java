package org.jshmem.bench;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.Gson;
import com.google.gson.JsonElement;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Holds the options and metrics of {@code shmembench} that the last release's manual shows, and its stored fields. */
class ReleasedCommandTest {
    /** What release 1.0.0 wrote for {@code shmembench --brief get8}. */
    private static final Path RELEASED = Path.of("src/test/resources/release");

    private static final String METRICS = """
            put8_quiet put8_rate get8 fetch_add fetch_or compare_swap fetch_add_contended pingpong put_4k put_1m put_64m
            get_4k get_1m barrier allreduce_8 allreduce_1m bcast_1m alltoall_64k lock_unlock gups gups_batch hello timer
            put_latency get_latency put_bandwidth get_bandwidth allreduce_latency bcast_latency jacobi_256
            jacobi_256_threads jacobi_4096 jacobi_4096_threads alloc touch resident put8_rate_on get8_on cold_barrier
            cold_allreduce_8 cold_pingpong cold_allreduce_1m stencil distance gather histogram axpy axpy_vector
            allreduce_array bcast_array collect_array alltoallv_64k mailbox_round_trip mailbox_rate_32 mailbox_rate_1k
            mailbox_histogram mailbox_histogram_128m group_by group_by_1m program_jacobi program_jacobi_plain
            program_sort program_gups""";

    private static List<String> words(String text) {
        return List.of(text.split("\\s+", -1));
    }

    @Test
    void everyOptionAndMetricIsStillThere() {
        assertThat(Shmembench.commandLine().getCommandSpec().optionsMap().keySet())
                .containsAll(words("-n -np --np --bind-to --mixed --busy --profile -J --format -o --output --max-mib"
                        + " --brief -h --help -V --version"));
        assertThat(Metric.select(words("core sweeps programs all")).stream().map(Metric::id))
                .containsAll(words(METRICS));
    }

    @Test
    void jsonHasEveryFieldOfFormatOneWithItsType(@TempDir Path folder) throws IOException {
        Path file = folder.resolve("results");

        run("--format json --output " + file + " --bind-to none -J-Dk=v");

        Map<String, Object> released =
                fields("", JsonParser.parseString(Files.readString(RELEASED.resolve("results.json"))));
        Map<String, Object> written = fields("", JsonParser.parseString(Files.readString(file)));
        assertThat(released)
                .hasSize(20)
                .allSatisfy(
                        (path, value) -> assertThat(written.get(path)).as(path).hasSameClassAs(value));
        assertThat(written)
                .containsEntry(".formatVersion", 1.0)
                .containsEntry(".settings.bound", false)
                .containsEntry(".settings.jvmOptions", "-Dk=v")
                .containsEntry(".results[].metric", "get8")
                .containsEntry(".results[].bytes", 8.0)
                .containsEntry(".results[].statistic", "median")
                .containsEntry(".results[].unit", "ns");
    }

    /** A new column goes last, because scripts pick columns by number. */
    @Test
    void csvHasEveryColumnOfFormatOneInItsPlace() throws IOException {
        List<String> written = run("--format csv").out().lines().toList();

        String released = Files.readAllLines(RELEASED.resolve("results.csv")).getFirst();
        assertThat(written.getFirst() + ",").startsWith(released + ",");
        assertThat(written.get(1)).matches("1,get8,8,median,[0-9.E]+,ns,JShmem .*");
    }

    private static Run run(String options) {
        Run run = Run.of(
                Shmembench.commandLine(), words(options + " --brief get8").toArray(String[]::new));
        assertThat(run.status()).as(run.err()).isZero();
        return run;
    }

    /** Each value as a String, Double or Boolean, by its path. Of an array, the first element. */
    private static Map<String, Object> fields(String path, JsonElement value) {
        Map<String, Object> fields = new TreeMap<>();
        if (value.isJsonObject()) {
            value.getAsJsonObject().asMap().forEach((name, child) -> fields.putAll(fields(path + "." + name, child)));
        } else if (value.isJsonArray()) {
            fields.putAll(fields(path + "[]", value.getAsJsonArray().get(0)));
        } else {
            fields.put(path, new Gson().fromJson(value, Object.class));
        }
        return fields;
    }
}
