package org.jshmem.heap.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SizesTest {
    @ParameterizedTest
    @CsvSource({
        "0, 0",
        "1048576, 1048576",
        "1.5K, 1536",
        ".5m, 524288",
        "2.g, 2147483648",
        "64MiB, 67108864",
        "1T, 1099511627776",
        "0.1, 1",
        "1e9, 1000000000",
        "2.5E+3k, 2560000",
        "5e-1M, 524288",
        "1e-999, 1",
        "+4k, 4096",
        "20kk, 20480"
    })
    void readsOpenShmemsNotationAndRoundsUp(String text, long bytes) {
        assertThat(Sizes.parse(text)).isEqualTo(bytes);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "lots", "-1", "1,5G", "12x", "k", ".", "99999999999T", "1e", "1e19", "1e999999999"})
    void quotesWhatIsNoSize(String text) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Sizes.parse(text))
                .withMessageContaining("'" + text + "'");
    }

    @ParameterizedTest
    @CsvSource({"1023, 1023 bytes", "1536, 1536 bytes (1.5 KiB)", "33554432, 33554432 bytes (32 MiB)"})
    void showsTheExactNumberAndARoundOne(long bytes, String text) {
        assertThat(Sizes.show(bytes)).isEqualTo(text);
    }

    @Test
    void theDeprecatedVariableCountsOnlyWhenTheCurrentOneIsUnset() {
        assertThat(EnvironmentVariable.heapCap(Map.of())).isEqualTo(JobSettings.NO_CAP);
        assertThat(EnvironmentVariable.heapCap(Map.of("SMA_SYMMETRIC_SIZE", "1k")))
                .isEqualTo(1024);
        assertThat(EnvironmentVariable.heapCap(Map.of("SMA_SYMMETRIC_SIZE", "1k", "SHMEM_SYMMETRIC_SIZE", "2k")))
                .isEqualTo(2048);
    }
}
