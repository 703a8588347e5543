package org.jshmem.tests.programs;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.spi.ToolProvider;
import org.jshmem.launcher.program.Library;
import org.jshmem.tests.support.Command;
import org.jshmem.tests.support.Outcome;
import org.slf4j.Logger;

/** A folder in which a test builds a program, and runs it by {@code java} and by {@code shmemrun}. */
record Workspace(Path folder) {
    /** What {@code shmemrun --classpath} prints. */
    static final String LIBRARY =
            Command.shmemrun("--classpath").run().assertHealthy().out().strip();

    static final String SLF4J = Library.placeOf(Logger.class);

    Path write(String name, String text) throws IOException {
        Path file = folder.resolve(name);
        Files.createDirectories(file.getParent());
        return Files.writeString(file, text);
    }

    /** Compiles classes, which need not be public, into a folder of that name. */
    void compile(String target, String source, String... options) throws IOException {
        List<String> words = new ArrayList<>(List.of(
                "-cp",
                LIBRARY + ":" + folder.resolve(target),
                "-d",
                folder.resolve(target).toString()));
        words.addAll(List.of(options));
        String name = source.contains("public class ")
                ? source.replaceFirst("(?s).*?public class (\\w+).*", "$1")
                : "Classes";
        words.add(write("sources/" + name + ".java", source).toString());
        tool("javac", words);
    }

    /** Packs a folder. The manifest has a line for each attribute. */
    void jar(String name, String content, String... manifest) throws IOException {
        Path attributes = write("sources/manifest", String.join("\n", manifest) + "\n");
        tool(
                "jar",
                List.of(
                        "-c",
                        "-f",
                        folder.resolve(name).toString(),
                        "-m",
                        attributes.toString(),
                        "-C",
                        folder.resolve(content).toString(),
                        "."));
    }

    static void tool(String name, List<String> words) {
        StringWriter messages = new StringWriter();
        PrintWriter out = new PrintWriter(messages, true);
        int status = ToolProvider.findFirst(name).orElseThrow().run(out, out, words.toArray(String[]::new));
        assertThat(status).as(messages.toString()).isZero();
    }

    /** A job of one PE. */
    Command shmemrun(Object... words) {
        return Command.shmemrun(List.of("-n", 1), List.of(words)).in(folder);
    }

    /** Runs a program both ways, requires the same status and standard output, and returns the job's outcome. */
    Outcome bothWays(String program) {
        return bothWays(Map.of(), List.of(), program);
    }

    /** The options are the JVM's. The program is its words, with spaces between them. */
    Outcome bothWays(Map<String, String> variables, List<String> options, String program) {
        List<String> words = List.of(program.split(" ", -1));
        List<String> jar = program.endsWith(".jar") ? List.of("-jar") : List.of();
        Command java = Command.of(Command.JAVA, options, jar, words).in(folder);
        Command job = Command.shmemrun(
                        "-n", 1, options.stream().map(option -> "-J" + option).toList(), words)
                .in(folder);
        variables.forEach(java::env);
        variables.forEach(job::env);

        Outcome expected = java.run();
        Outcome outcome = job.run();

        assertThat(outcome.out())
                .as("java gave %s%nshmemrun gave %s", expected, outcome)
                .isEqualTo(expected.out());
        return outcome.assertStatus(expected.status());
    }
}
