package org.jshmem.tests.junit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.testkit.engine.EngineTestKit;
import org.junit.platform.testkit.engine.Event;

/** What came of running one of the {@link Fixtures} under JUnit. */
record Run(List<Event> finished, Path folder, String out, String err) {
    static Run of(Class<?> fixture, Path folder, String jvmOptions) throws IOException {
        return of(fixture, folder, jvmOptions, Map.of());
    }

    static Run of(Class<?> fixture, Path folder, String jvmOptions, Map<String, String> configuration)
            throws IOException {
        var out = new ByteArrayOutputStream();
        var err = new ByteArrayOutputStream();
        PrintStream realOut = System.out;
        PrintStream realErr = System.err;
        String realTemporary = System.setProperty(
                "java.io.tmpdir", Files.createDirectory(folder.resolve("t")).toString());
        System.setProperty(Fixtures.Recording.FOLDER_PROPERTY, folder.toString());
        System.setOut(new PrintStream(out, true, StandardCharsets.UTF_8));
        System.setErr(new PrintStream(err, true, StandardCharsets.UTF_8));
        try {
            List<Event> finished = EngineTestKit.engine("junit-jupiter")
                    .configurationParameter("jshmem.junit.jvmOptions", jvmOptions)
                    .configurationParameters(configuration)
                    .selectors(DiscoverySelectors.selectClass(fixture))
                    .execute()
                    .allEvents()
                    .finished()
                    .list();
            return new Run(
                    finished, folder, out.toString(StandardCharsets.UTF_8), err.toString(StandardCharsets.UTF_8));
        } finally {
            System.setOut(realOut);
            System.setErr(realErr);
            System.clearProperty(Fixtures.Recording.FOLDER_PROPERTY);
            System.setProperty("java.io.tmpdir", realTemporary);
        }
    }

    /** What a method's tests, or its template, threw; nothing if they passed. */
    List<Throwable> thrownBy(String method) {
        List<TestExecutionResult> results = finished.stream()
                .filter(event -> event.getTestDescriptor().getSource().orElse(null) instanceof MethodSource source
                        && source.getMethodName().equals(method))
                .map(event -> event.getRequiredPayload(TestExecutionResult.class))
                .toList();
        assertFalse(results.isEmpty(), method + " did not run");
        return results.stream()
                .flatMap(result -> result.getThrowable().stream())
                .toList();
    }

    Throwable failureOf(String method) {
        assertThat(thrownBy(method)).hasSize(1);
        return thrownBy(method).getFirst();
    }

    /** The processes of the files whose names start so. */
    Set<Long> pids(String prefix) throws IOException {
        Set<Long> pids = new HashSet<>();
        try (Stream<Path> files = Files.list(folder)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                if (file.getFileName().toString().startsWith(prefix)) {
                    pids.add(Long.valueOf(Files.readString(file)));
                }
            }
        }
        assertFalse(pids.isEmpty(), "no PE ran " + prefix);
        return pids;
    }

    void assertNothingIsLeft() throws IOException {
        assertThat(pids("")).noneMatch(pid -> ProcessHandle.of(pid).isPresent());
        assertThat(folder.resolve("t")).isEmptyDirectory();
    }
}
