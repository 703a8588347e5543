package org.jshmem.tests.launcher;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.zip.ZipEntry;
import org.jshmem.heap.linux.Machine;
import org.jshmem.tests.support.Command;
import org.jshmem.tests.support.Outcome;
import org.jshmem.tests.support.Running;

/** Runs the programs of these tests, which are classes beside the tests that use them. */
final class Jobs {
    static final Path CLASSES = Command.ROOT.resolve("tests/target/test-classes");

    private Jobs() {}

    /** A job of four PEs. */
    static Command job(Class<?> program, Object... arguments) {
        return job("-n 4", program, arguments);
    }

    /** The options are words with spaces between them. */
    static Command job(String options, Class<?> program, Object... arguments) {
        return job(List.of(options.split(" ", -1)), program, arguments);
    }

    static Command job(List<?> options, Class<?> program, Object... arguments) {
        return Command.shmemrun(options, words(program), List.of(arguments));
    }

    static List<String> words(Class<?> program) {
        return List.of("-cp", CLASSES.toString(), program.getName());
    }

    /** Runs a job whose PEs all call {@link Programs#ready}, and which must then end soon. */
    static Outcome endsPromptly(Command command, int pes) {
        try (Running job = command.start()) {
            awaitReady(job, pes);
            return job.await(Running.PROMPTLY);
        }
    }

    static void awaitReady(Running job, int pes) {
        job.until("every PE ready", () -> count(job.out(), "ready ") >= pes);
    }

    static long pidOf(Running job, int pe) {
        String prefix = "ready " + pe + " ";
        return job.out()
                .lines()
                .filter(line -> line.startsWith(prefix))
                .mapToLong(line -> Long.parseLong(line.substring(prefix.length())))
                .findFirst()
                .orElseThrow();
    }

    static int count(String text, String part) {
        return (text.length() - text.replace(part, "").length()) / part.length();
    }

    /** Makes a job believe in a machine with 16 GiB, no {@code /dev/shm}, and a cgroup with that limit. */
    static Command onMadeUpMachine(Path root, long limit, String options, Class<?> program, Object... arguments)
            throws IOException {
        write(root.resolve("proc/meminfo"), "MemTotal: 16777216 kB\nMemAvailable: 16000000 kB\n");
        write(root.resolve("proc/self/cgroup"), "0::/job\n");
        write(root.resolve("sys/fs/cgroup/job/memory.max"), limit + "\n");
        write(root.resolve("sys/fs/cgroup/job/memory.current"), "0\n");
        String property = "-D" + Machine.ROOT_PROPERTY + "=" + root;
        List<String> words = new ArrayList<>(List.of(options.split(" ", -1)));
        words.add(property);
        return job(words, program, arguments).env("JSHMEM_LAUNCHER_OPTIONS", property);
    }

    static Path write(Path file, String text) throws IOException {
        Files.createDirectories(file.getParent());
        return Files.writeString(file, text);
    }

    /** Writes a jar with those manifest attributes and classes. */
    static Path jar(Path file, Map<String, String> attributes, Class<?>... classes) throws IOException {
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
        attributes.forEach(manifest.getMainAttributes()::putValue);
        Files.createDirectories(file.getParent());
        try (JarOutputStream jar = new JarOutputStream(Files.newOutputStream(file), manifest)) {
            for (Class<?> type : classes) {
                String name = type.getName().replace('.', '/') + ".class";
                jar.putNextEntry(new ZipEntry(name));
                try (InputStream bytes = type.getResourceAsStream("/" + name)) {
                    bytes.transferTo(jar);
                }
            }
        }
        return file;
    }

    static Path jarOf(Path file, Class<?> program) throws IOException {
        return jar(file, Map.of("Main-Class", program.getName()), program);
    }
}
