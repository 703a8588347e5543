package org.jshmem.bench;

import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.jshmem.bench.harness.Result;

/** Sorts a job's lines as they come: figures are kept, and the rest goes to the log. */
final class JobOutput extends OutputStream {
    /** What each JVM says when it is given the Vector API. */
    private static final String EXPECTED = "WARNING: Using incubator modules: jdk.incubator.vector";

    private final ByteArrayOutputStream line = new ByteArrayOutputStream();
    private final List<Result> results = new ArrayList<>();
    private final PrintWriter log;

    JobOutput(PrintWriter log) {
        this.log = log;
    }

    synchronized List<Result> results() {
        return List.copyOf(results);
    }

    @Override
    public synchronized void write(byte[] bytes, int from, int count) {
        for (int i = from; i < from + count; i++) {
            write(bytes[i]);
        }
    }

    @Override
    public synchronized void write(int b) {
        if (b != '\n') {
            line.write(b);
            return;
        }
        String text = line.toString(StandardCharsets.UTF_8);
        line.reset();
        if (!text.equals(EXPECTED)) {
            Result.fromLine(text).ifPresentOrElse(results::add, () -> log.println(text));
        }
    }
}
