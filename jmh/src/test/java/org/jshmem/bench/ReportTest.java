package org.jshmem.bench;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonParser;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jshmem.bench.harness.Result;
import org.junit.jupiter.api.Test;

class ReportTest {
    private static final Result GET = Result.median("get8", 8, 0.625);

    private static Report of(Result... results) {
        return new Report(Map.of("cpu", "Fast, \"very\""), Map.of("pes", 2), List.of(results));
    }

    @Test
    void jsonHasTheFieldsOfVersionOne() {
        assertThat(JsonParser.parseString(of(GET).as(Report.Format.JSON))).isEqualTo(JsonParser.parseString("""
                {"formatVersion": 1, "machine": {"cpu": "Fast, \\"very\\""}, "settings": {"pes": 2},
                 "results": [{"metric": "get8", "bytes": 8, "statistic": "median", "value": 0.625, "unit": "ns"}]}
                """));
    }

    @Test
    void csvHasTheColumnsOfVersionOneAndQuotesWhatItMust() {
        assertThat(of(GET).as(Report.Format.CSV)).isEqualTo("""
                formatVersion,metric,bytes,statistic,value,unit,cpu,pes
                1,get8,8,median,0.625,ns,"Fast, ""very\""",2
                """);
    }

    @Test
    void theTableGivesASweepOneRowPerSizeWithDecimalPointsInAnyLocale() {
        Report report = of(
                Result.median("put_latency", 8, 7.5),
                new Result("put_latency", 8, "samples", 1000, "count"),
                Result.median("put_latency", 16, 9),
                new Result("put_latency", 16, "samples", 500, "count"),
                GET);
        Locale before = Locale.getDefault();
        Locale.setDefault(Locale.GERMANY);
        try {
            assertThat(report.as(Report.Format.TABLE).replaceAll(" +", " ")).isEqualTo("""
                    # cpu: Fast, "very"
                    # pes: 2

                    # Metric Size Value
                    get8 8 0.63 ns

                    # put_latency
                    # Size median (ns) samples
                    8 7.50 1000
                    16 9.00 500
                    """);
        } finally {
            Locale.setDefault(before);
        }
    }

    @Test
    void aFigureIsFoundAmongWhatElseAJvmPrints() {
        assertThat(Result.fromLine("[0.1s][gc] " + GET.toLine())).contains(GET);
        assertThat(Result.fromLine("get8\t8\tmedian\t1\tns")).isEmpty();
    }
}
