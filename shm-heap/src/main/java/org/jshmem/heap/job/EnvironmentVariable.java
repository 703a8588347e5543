package org.jshmem.heap.job;

import java.util.Map;
import java.util.Optional;

/** The environment variables of OpenSHMEM. Where one is unset, its deprecated {@code SMA_} form is read. */
public enum EnvironmentVariable {
    SYMMETRIC_SIZE("caps each PE's symmetric heap, in bytes or with k, m, g or t"),
    VERSION("if set, prints the library's version at start-up"),
    INFO("if set, prints this text at start-up"),
    DEBUG("if set, logs the layout, backing and binding decisions");

    private final String meaning;

    EnvironmentVariable(String meaning) {
        this.meaning = meaning;
    }

    public String meaning() {
        return meaning;
    }

    /** The variable's value in an environment. */
    public Optional<String> in(Map<String, String> environment) {
        String value = environment.get("SHMEM_".concat(name()));
        return Optional.ofNullable(value != null ? value : environment.get("SMA_".concat(name())));
    }

    /**
     * Returns the cap on a PE's heap that the environment sets, or {@link JobSettings#NO_CAP}.
     *
     * @throws HeapException if the value is not a size
     */
    public static long heapCap(Map<String, String> environment) {
        Optional<String> size = SYMMETRIC_SIZE.in(environment);
        try {
            return size.isPresent() ? Sizes.parse(size.get()) : JobSettings.NO_CAP;
        } catch (IllegalArgumentException e) {
            throw new HeapException("SHMEM_SYMMETRIC_SIZE: " + e.getMessage(), e);
        }
    }
}
