package org.jshmem.launcher.program;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jshmem.launcher.exit.StartException;
import org.jshmem.launcher.linux.JobFiles;
import org.jshmem.launcher.linux.Requirements;
import org.jspecify.annotations.Nullable;

/**
 * A program in the form that a PE's JVM takes.
 *
 * @param mainClasses the first of them that has a main method is run
 * @param roots the classes at which the program's code starts, the main class first
 * @param jvmOptions what {@code java} would do for this kind of program, as options
 */
record Executable(String classPath, List<String> mainClasses, List<String> roots, List<String> jvmOptions) {
    /** Compiles the program if it is source, and otherwise returns null. */
    static @Nullable CompiledSource compile(ProgramSpec program, JvmOptions jvm) {
        if (program.kind() != ProgramSpec.Kind.SOURCE && jvm.value("--source") == null) {
            return null;
        }
        Requirements.requireModules("a source file", "jdk.compiler");
        return SourceCompiler.compile(existing(jvm.folder().resolve(program.name())), classPathOf(program, jvm), jvm);
    }

    /** Checks a program that is not source. */
    static Executable of(ProgramSpec program, JvmOptions jvm, JobFiles files) {
        if (program.kind() == ProgramSpec.Kind.JAR) {
            return JarManifest.read(existing(jvm.folder().resolve(program.name())), jvm, files);
        }
        return new Executable(classPathOf(program, jvm), List.of(program.name()), List.of(program.name()), List.of());
    }

    private static String classPathOf(ProgramSpec program, JvmOptions jvm) {
        return jvm.folder().resolveAll(program.classPath().isEmpty() ? jvm.classPath() : program.classPath());
    }

    private static Path existing(String name) {
        Path file = Path.of(name);
        if (!Files.isRegularFile(file)) {
            throw StartException.usage("there is no file '" + name + "'");
        }
        return file;
    }
}
