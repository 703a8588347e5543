package org.jshmem.tests.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.jshmem.tests.support.Command;
import org.jshmem.tests.support.Running;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** The JVMs that a test starts by hand, and a job's name of its own. What is left of both goes after the test. */
final class Jvms implements AfterEachCallback {
    static final String NATIVE_ACCESS = "--enable-native-access=ALL-UNNAMED";
    static final List<String> QUICK_START = List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData");
    static final String CLASS_PATH = System.getProperty("java.class.path");

    private final String id = UUID.randomUUID().toString();
    private final List<Running> started = new ArrayList<>();

    /** With what a user may well put in a name, and a file's name cannot hold. */
    final String name = "a b/c:" + id;

    static List<Object> words(List<String> options, Class<?> program, Object... arguments) {
        List<Object> words = new ArrayList<>(List.of(Command.JAVA, "-ea", "-cp", CLASS_PATH));
        words.addAll(QUICK_START);
        words.addAll(options);
        words.add(program.getName());
        words.addAll(List.of(arguments));
        return words;
    }

    static Command java(Class<?> program, Object... arguments) {
        return Command.of(words(List.of(NATIVE_ACCESS), program, arguments));
    }

    Running start(Command command) {
        started.add(command.start());
        return started.getLast();
    }

    Running start(int pe, int pes, Command command) {
        return start(command.env("JSHMEM_JOIN", name + ":" + pe + ":" + pes));
    }

    List<Running> startAll(int pes, Class<?> program, Object... arguments) {
        List<Running> job = new ArrayList<>();
        for (int pe = 0; pe < pes; pe++) {
            job.add(start(pe, pes, java(program, arguments)));
        }
        return job;
    }

    Running startWaiting(int pe, int pes, Class<?> program) {
        Running waiting = start(pe, pes, java(program));
        awaitSeat(waiting, pe);
        return waiting;
    }

    /** Waits until a PE has come to its meeting: it holds the lock of its seat, and no longer that of the gate. */
    static void awaitSeat(Running waiting, int pe) {
        waiting.until("its seat taken", () -> lockedRanges(waiting.pid()).equals(List.of((pe + 1) + " " + (pe + 1))));
    }

    /** The files that have this job's name. */
    List<Path> files() throws IOException {
        try (Stream<Path> files = Files.list(Path.of("/dev/shm"))) {
            return files.filter(file -> file.toString().contains(id)).toList();
        }
    }

    @Override
    public void afterEach(ExtensionContext context) throws IOException {
        started.forEach(Running::close);
        for (Path file : files()) {
            Files.deleteIfExists(file);
        }
    }

    /** A line of /proc/locks ends with the kind, the process, the file, and the first and last byte. */
    private static List<String> lockedRanges(long pid) {
        try {
            return Files.readAllLines(Path.of("/proc/locks")).stream()
                    .filter(line -> line.contains(" POSIX ") && line.contains(" WRITE " + pid + " "))
                    .map(line -> line.replaceFirst(".* (\\S+ \\S+)$", "$1"))
                    .toList();
        } catch (IOException e) {
            throw new AssertionError(e);
        }
    }
}
