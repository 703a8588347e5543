package org.jshmem.launcher.program;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.jar.Attributes;
import java.util.jar.JarInputStream;
import java.util.jar.Manifest;
import org.jshmem.launcher.exit.StartException;
import org.jspecify.annotations.Nullable;

/** Recognises a program whose main class is JMH's. Run on PEs as it is, it would time forks of one PE each. */
public final class JmhProgram {
    private static final String MAIN = "org.openjdk.jmh.Main";

    private JmhProgram() {}

    /** The class path of the benchmarks; null if the program is not JMH. */
    public static @Nullable String classPathOf(JvmRequest request) {
        ProgramSpec program = request.program();
        if (program.kind() == ProgramSpec.Kind.JAR) {
            String jar = request.folder().resolve(program.name());
            return MAIN.equals(mainClassOf(new File(jar))) ? jar : null;
        }
        boolean named = program.name().equals(MAIN) && !program.classPath().isEmpty();
        return named ? request.folder().resolveAll(program.classPath()) : null;
    }

    /** For JMH that has come to run on PEs: as one of several programs, say, or through the Java API. */
    static void refuse(Executable executable) {
        if (executable.mainClasses().contains(MAIN)) {
            throw StartException.usage("JMH would time forks of one PE each: run the benchmarks alone, as in 'shmemrun"
                    + " -n 2 -cp " + executable.classPath() + " " + MAIN + "'");
        }
    }

    /** Reads only the jar's start, where build tools put the manifest, since every job pays for this look. */
    private static @Nullable String mainClassOf(File jar) {
        if (!jar.isFile()) {
            return null;
        }
        try (InputStream file = new FileInputStream(jar);
                JarInputStream in = new JarInputStream(file, false)) {
            Manifest manifest = in.getManifest();
            return manifest == null ? null : manifest.getMainAttributes().getValue(Attributes.Name.MAIN_CLASS);
        } catch (IOException | IllegalArgumentException e) {
            return null; // The job's start says what is wrong with the file.
        }
    }
}
