package org.jshmem.launcher;

import java.nio.file.Path;
import org.jshmem.launcher.program.ProgramSpec;
import org.jshmem.launcher.program.ProgramSpec.Kind;

/** What the PEs of a job run. The launcher adds the library to its class path. */
public final class Program {
    final ProgramSpec spec;

    Program(Kind kind, String classPath, String name) {
        spec = new ProgramSpec(kind, classPath, name);
    }

    /** A jar with a {@code Main-Class}, as for {@code java -jar}. */
    public static Program jar(Path jar) {
        return new Program(Kind.JAR, "", jar.toString());
    }

    /** A source file, as for {@code java App.java}. It is compiled once for the whole job. */
    public static Program source(Path file) {
        return new Program(Kind.SOURCE, "", file.toString());
    }

    /** A class and where to find it, as for {@code java -cp}. */
    public static Program mainClass(String classPath, String className) {
        return new Program(Kind.CLASS, classPath.isEmpty() ? "." : classPath, className);
    }

    @Override
    public String toString() {
        return spec.name();
    }
}
