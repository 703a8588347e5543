package org.jshmem.ucx;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UcxSettingsTest {
    @Test
    void aSitesVariablesCountButCannotUndoWhatAJobDependsOn() {
        Map<String, String> site = Map.of(
                "UCX_TLS", "rc,sm",
                "UCX_NET_DEVICES", "all",
                "UCX_ADAPTIVE_PROGRESS", "y",
                "UCX_TCP_CONN_NB", "y",
                "UCX_TCP_PORT_RANGE", "5000-5100",
                "HOME", "/");

        assertThat(UcxSettings.of(site, new File("/"), "eth0").effectiveVariables())
                .containsAllEntriesOf(Map.of(
                        "UCX_TLS", "tcp",
                        "UCX_NET_DEVICES", "eth0",
                        "UCX_ADAPTIVE_PROGRESS", "n",
                        "UCX_TCP_CONN_NB", "n",
                        "UCX_TCP_PORT_RANGE", "5000-5100"))
                .doesNotContainKey("HOME");
        assertThat(UcxSettings.of(site, new File("/"), "mlx5_0:1").effectiveVariables())
                .containsEntry("UCX_TLS", "rc,sm");
    }

    @Test
    void ucxComesFromTheNamedFolderOrElseFromTheJobsLibraryPath(@TempDir Path folder) throws IOException {
        Files.createFile(Files.createDirectory(folder.resolve("lib")).resolve(Ucp.LIBRARY));
        Map<String, String> variables = new HashMap<>(Map.of("LD_LIBRARY_PATH", "/nowhere:lib"));

        assertThat(UcxSettings.of(Map.of(), folder.toFile(), "eth0").folder()).isEmpty();
        assertThat(UcxSettings.of(variables, folder.toFile(), "eth0").folder()).isEqualTo(folder + "/lib");
        variables.put("JSHMEM_UCX", "named");
        assertThat(UcxSettings.of(variables, folder.toFile(), "eth0").folder()).isEqualTo(folder + "/named");
    }
}
