package org.jshmem.launcher.supervise;

import java.nio.charset.Charset;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The environment with which {@code shmemrun} was called. Its start script runs under {@code sh}, which drops
 * variables with names such as {@code spring.profiles.active}, and sets others such as {@code PWD}. So the script hands
 * on a copy of its own {@code /proc/<pid>/environ}, in base64, in numbered parts.
 */
public final class CallerEnvironment {
    /** The start of the parts' names. */
    public static final String PART = "JSHMEM_ENVIRON_";

    /** The one change of the script's that is meant for the PEs too. */
    private static final String LOCALE = "LC_ALL";

    private CallerEnvironment() {}

    /** The changes that turn this process's environment back into the caller's. Null removes a variable. */
    public static Map<String, @Nullable String> changesFrom(Map<String, String> own) {
        Map<String, @Nullable String> changes = new HashMap<>();
        Map<String, String> callers = decode(own);
        if (callers == null) {
            return changes;
        }
        for (String name : own.keySet()) {
            if (!callers.containsKey(name)) {
                changes.put(name, null);
            }
        }
        // The others are inherited, and so keep even bytes that are no text in this locale.
        for (Map.Entry<String, String> variable : callers.entrySet()) {
            if (!variable.getValue().equals(own.get(variable.getKey()))) {
                changes.put(variable.getKey(), variable.getValue());
            }
        }
        changes.remove(LOCALE);
        return changes;
    }

    private static @Nullable Map<String, String> decode(Map<String, String> own) {
        StringBuilder encoded = new StringBuilder();
        for (int part = 1; own.containsKey(PART + part); part++) {
            encoded.append(own.get(PART + part));
        }
        if (encoded.isEmpty()) {
            return null;
        }
        Charset charset = Charset.forName(System.getProperty("sun.jnu.encoding", ""), Charset.defaultCharset());
        Map<String, String> variables = new HashMap<>();
        for (String entry : new String(Base64.getDecoder().decode(encoded.toString()), charset).split("\0", -1)) {
            int equals = entry.indexOf('=');
            if (equals > 0) {
                variables.putIfAbsent(entry.substring(0, equals), entry.substring(equals + 1));
            }
        }
        return variables;
    }
}
