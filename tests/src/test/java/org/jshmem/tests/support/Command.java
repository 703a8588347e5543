package org.jshmem.tests.support;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * A command for a test to run, with a time limit: {@code Command.shmemrun("-n", 3, jar).run().assertHealthy()}. Its
 * standard input is empty, and JAVA_HOME is the test's own JDK.
 */
public final class Command {
    /** The clone. Maven runs the tests in their module's folder. */
    public static final Path ROOT = Path.of("..").toAbsolutePath().normalize();

    /** The built command, which never starts a build of its own. */
    public static final Path SHMEMRUN = ROOT.resolve("shm-launcher/target/bin/shmemrun");

    public static final Path JAVA = Path.of(System.getProperty("java.home"), "bin", "java");

    private final ProcessBuilder builder;
    private Duration limit = Duration.ofMinutes(2);

    private Command(List<String> words) {
        builder = new ProcessBuilder(words).redirectInput(new File("/dev/null"));
        builder.environment().keySet().removeIf(name -> name.matches("(SHMEM|SMA)_.*|.*JAVA(_TOOL)?_OPTIONS"));
        env("JAVA_HOME", System.getProperty("java.home"));
        env("XDG_CACHE_HOME", ROOT.resolve("tests/target/cache"));
    }

    /** Any command. A word is an object's text, or each of a list's. */
    public static Command of(Object... words) {
        List<String> texts = new ArrayList<>();
        for (Object word : words) {
            (word instanceof List<?> list ? list : List.of(word)).forEach(each -> texts.add(each.toString()));
        }
        return new Command(texts);
    }

    public static Command shmemrun(Object... arguments) {
        if (!Files.isExecutable(SHMEMRUN)) {
            throw new IllegalStateException(SHMEMRUN + " is not built: run the tests with mvn package or mvn verify");
        }
        Command command = of(arguments);
        command.builder.command().addFirst(SHMEMRUN.toString());
        return command;
    }

    /** A bash script, in which {@code $SHMEMRUN} is the built command and the arguments are {@code $1} and on. */
    public static Command bash(String script, Object... arguments) {
        Command command = of(arguments).env("SHMEMRUN", SHMEMRUN);
        command.builder.command().addAll(0, List.of("bash", "-c", script, "bash"));
        return command;
    }

    /** Puts a wrapper, such as {@code taskset -c 0}, before the command. */
    public Command under(String... wrapper) {
        builder.command().addAll(0, List.of(wrapper));
        return this;
    }

    /** Sets a variable, or removes it if the value is null. */
    public Command env(String name, Object value) {
        builder.environment().compute(name, (_, _) -> value == null ? null : value.toString());
        return this;
    }

    public Command in(Path folder) {
        builder.directory(folder.toFile());
        return this;
    }

    public Command input(Path file) {
        builder.redirectInput(file.toFile());
        return this;
    }

    /** Keeps standard input open, for {@link Running#type}. */
    public Command interactive() {
        builder.redirectInput(ProcessBuilder.Redirect.PIPE);
        return this;
    }

    /** Replaces the limit of two minutes, after which the command is killed and the test fails. */
    public Command limit(Duration limit) {
        this.limit = limit;
        return this;
    }

    /** Runs it to its end, and fails the test if any process that it started outlives it. */
    public Outcome run() {
        try (Running running = start()) {
            return running.await();
        }
    }

    public Running start() {
        return new Running(builder, limit);
    }
}
