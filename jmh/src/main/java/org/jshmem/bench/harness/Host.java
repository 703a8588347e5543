package org.jshmem.bench.harness;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jshmem.Shmem;

/** The machine and the software that figures were taken on. */
public final class Host {
    private Host() {}

    public static int cpus() {
        return Runtime.getRuntime().availableProcessors();
    }

    public static Map<String, Object> describe() {
        Map<String, Object> facts = new LinkedHashMap<>();
        facts.put("library", Shmem.name());
        facts.put("cpu", field("/proc/cpuinfo", "model name").orElse(System.getProperty("os.arch")));
        facts.put("cpus", cpus());
        facts.put("memory", field("/proc/meminfo", "MemTotal").orElse("unknown"));
        facts.put("os", System.getProperty("os.name") + " " + System.getProperty("os.version"));
        facts.put("jdk", System.getProperty("java.vendor") + " " + Runtime.version());
        return facts;
    }

    /** The value of the first {@code key: value} line of a file in {@code /proc}. */
    public static Optional<String> field(String file, String key) {
        try {
            return Files.readAllLines(Path.of(file), StandardCharsets.ISO_8859_1).stream()
                    .filter(line -> line.startsWith(key))
                    .map(line -> line.substring(line.indexOf(':') + 1).strip())
                    .findFirst();
        } catch (IOException _) {
            return Optional.empty();
        }
    }
}
