package org.jshmem.launcher.program;

import java.io.Serializable;

/**
 * A program as the user named it.
 *
 * @param classPath empty if none was given
 * @param name a file's path, or a class's name
 */
public record ProgramSpec(Kind kind, String classPath, String name) implements Serializable {
    public enum Kind {
        JAR,
        SOURCE,
        CLASS
    }
}
