package org.jshmem.launcher.program;

import java.io.File;
import java.io.Serializable;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * The folder in which a program's PEs run. The launcher must find there the files that their JVMs will.
 *
 * @param file absolute; null if it is the launcher's own
 */
public record WorkingFolder(@Nullable File file) implements Serializable {
    public static final WorkingFolder INHERITED = new WorkingFolder(null);

    /** A name by which the launcher finds the file that a PE finds by this one. */
    public String resolve(String name) {
        return file == null || name.startsWith("/") ? name : new File(file, name).getPath();
    }

    /** Applies {@link #resolve} to each name of a list with colons, such as a class path. */
    String resolveAll(String names) {
        StringJoiner resolved = new StringJoiner(":");
        for (String name : names.split(":", -1)) {
            resolved.add(resolve(name));
        }
        return resolved.toString();
    }
}
