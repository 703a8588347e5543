package org.jshmem.launcher.program;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.StringTokenizer;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import org.jshmem.launcher.exit.StartException;
import org.jshmem.launcher.linux.Storage;

/**
 * A program in the form that a PE's JVM takes.
 *
 * @param jvmOptions what its manifest asks for, since a JVM reads that only after {@code -jar}
 */
public record Executable(String classPath, String mainClass, List<String> jvmOptions) {
    /** Checks the program, and compiles it if it is source, into a file that joins those the caller will close. */
    public static Executable of(ProgramSpec program, JvmOptions jvm, Storage storage, List<Closeable> files) {
        return switch (program.kind()) {
            case CLASS -> new Executable(program.classPath(), program.name(), List.of());
            case JAR -> ofJar(existing(program.name()));
            case SOURCE ->
                SourceCompiler.compile(
                        existing(program.name()),
                        program.classPath(),
                        jvm.forCompiler(),
                        storage.create("jshmem-classes-", files));
        };
    }

    private static Path existing(String name) {
        Path file = Path.of(name);
        if (!Files.isRegularFile(file)) {
            throw StartException.usage("there is no file '" + name + "'");
        }
        return file;
    }

    private static Executable ofJar(Path file) {
        if (file.toString().contains(":")) {
            throw StartException.usage("a class path cannot hold '" + file + "': give it a path without ':'");
        }
        Attributes attributes;
        try (JarFile jar = new JarFile(file.toFile(), false)) {
            Manifest manifest = jar.getManifest();
            attributes = manifest == null ? new Attributes() : manifest.getMainAttributes();
        } catch (IOException e) {
            throw StartException.usage("cannot read '" + file + "' as a jar (" + e.getMessage() + ")");
        }
        String mainClass = attributes.getValue(Attributes.Name.MAIN_CLASS);
        if (mainClass == null) {
            throw StartException.usage("the manifest of '" + file + "' has no Main-Class: add one, or name the class"
                    + " with -cp " + file + " MainClass");
        }
        List<String> options = new ArrayList<>();
        addPackages(attributes, "Add-Opens", "--add-opens=", options);
        addPackages(attributes, "Add-Exports", "--add-exports=", options);
        return new Executable(file.toString(), mainClass.strip(), options);
    }

    private static void addPackages(Attributes attributes, String name, String option, List<String> options) {
        String packages = attributes.getValue(name);
        for (StringTokenizer words = new StringTokenizer(packages == null ? "" : packages); words.hasMoreTokens(); ) {
            options.add(option + words.nextToken() + "=ALL-UNNAMED");
        }
    }
}
