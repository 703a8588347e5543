package org.jshmem.ucx;

import java.io.File;
import java.util.HashMap;
import java.util.Map;

/**
 * Which UCX the processes of one host load, and how it works.
 *
 * @param folder holds UCX's libraries; empty for wherever the system finds them
 * @param device the only one that is used: a network device, or an RDMA device and its port, as in {@code mlx5_0:1}
 * @param variables the user's {@code UCX_} variables
 */
public record UcxSettings(String folder, String device, Map<String, String> variables) {
    static final String FOLDER_VARIABLE = "JSHMEM_UCX";

    /**
     * Takes the settings from the job's variables.
     *
     * @param workingFolder the PEs', against which a relative path is resolved
     */
    public static UcxSettings of(Map<String, String> environment, File workingFolder, String device) {
        Map<String, String> variables = new HashMap<>(environment);
        variables.keySet().removeIf(name -> !name.startsWith("UCX_"));
        return new UcxSettings(findFolder(environment, workingFolder), device, variables);
    }

    public static boolean isRdma(String device) {
        return device.contains(":");
    }

    boolean usesTcp() {
        return !isRdma(device);
    }

    /** The defaults that the user may change, then the user's variables, then what a job depends on. */
    Map<String, String> effectiveVariables() {
        Map<String, String> all = new HashMap<>();
        all.put("UCX_TLS", "ib");
        // A whole message fits one segment, so UCX does not have to put it together.
        all.put("UCX_TCP_TX_SEG_SIZE", Integer.toString(Protocol.SEGMENT_BYTES));
        all.put("UCX_TCP_RX_SEG_SIZE", Integer.toString(Protocol.SEGMENT_BYTES));
        all.put("UCX_TCP_SYN_CNT", "2"); // Gives up on a silent host after seconds, and not after two minutes.
        all.put("UCX_TCP_TX_MAX_BUFS", "-1"); // The default, which UCX 1.13 overwrites as it stores the setting above.
        all.put("UCX_WARN_UNUSED_ENV_VARS", "n");
        all.put("UCX_VFS_ENABLE", "n");
        all.putAll(variables);

        all.put("UCX_NET_DEVICES", device);
        if (usesTcp()) {
            all.put("UCX_TLS", "tcp"); // A site's list is for its RDMA devices and shared memory, and may lack TCP.
        }
        all.put("UCX_TCP_BRIDGE_ENABLE", "y");
        // For the Gate: an endpoint has its socket at once and never takes another, and only progress reads.
        all.put("UCX_TCP_CONN_NB", "n");
        all.put("UCX_TCP_MAX_CONN_RETRIES", "1");
        all.put("UCX_ADAPTIVE_PROGRESS", "n");
        all.put("UCX_LOG_FILE", "stderr"); // Standard output is the program's, or the launchers' channel.
        all.put("UCX_MAX_EAGER_RAILS", "1"); // Messages on two rails could pass each other.
        // The JVM needs SIGSEGV for itself, and the launcher SIGHUP.
        all.put("UCX_ERROR_SIGNALS", "");
        all.put("UCX_DEBUG_SIGNO", "0");
        // Or UCX would patch mmap while the JVM's threads are in it. The cache of registrations depends on that patch.
        all.put("UCX_MEM_EVENTS", "n");
        all.put("UCX_RCACHE_ENABLE", "n");
        return all;
    }

    /** A host's launcher does not run with the job's {@code LD_LIBRARY_PATH}, so the system would not look there. */
    private static String findFolder(Map<String, String> environment, File workingFolder) {
        String named = environment.getOrDefault(FOLDER_VARIABLE, "");
        if (!named.isEmpty()) {
            return workingFolder.toPath().resolve(named).toString();
        }
        for (String entry : environment.getOrDefault("LD_LIBRARY_PATH", "").split(":", -1)) {
            File folder = workingFolder.toPath().resolve(entry).toFile();
            if (!entry.isEmpty() && new File(folder, Ucp.LIBRARY).exists()) {
                return folder.getPath();
            }
        }
        return "";
    }
}
