package org.jshmem.ucx;

import java.lang.foreign.Arena;
import java.util.HashMap;
import java.util.Map;

/**
 * Variables that the C library has until {@link #close}. UCX reads some settings from nowhere else, and a program's
 * children must not inherit them.
 */
final class TemporaryVariables implements AutoCloseable {
    /** The address of each old value, which the C library never frees; 0 if the variable was not set. */
    private final Map<String, Long> oldValues = new HashMap<>();

    private final Arena arena = Arena.ofConfined();

    @SuppressWarnings("ReturnValueIgnored")
    TemporaryVariables(Map<String, String> variables) {
        System.getenv(); // The JDK copies the variables on first use, and must copy the real ones.
        variables.forEach((name, value) -> {
            oldValues.put(name, Ucp.call(Ucp.findInC("getenv"), addressOf(name), 0, 0));
            set(name, addressOf(value));
        });
    }

    @Override
    public void close() {
        oldValues.forEach(this::set);
        arena.close();
    }

    private void set(String name, long value) {
        Ucp.call(Ucp.findInC(value == 0 ? "unsetenv" : "setenv"), addressOf(name), value, 1);
    }

    private long addressOf(String text) {
        return arena.allocateFrom(text).address();
    }
}
