package org.jshmem.bench;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;

/**
 * A command that has run to its end.
 *
 * @param output its standard output and error
 * @param nanos the time from its launch to its exit
 */
record Finished(int status, String output, double nanos) {
    static Finished run(List<String> command) throws IOException, InterruptedException {
        return run(new ProcessBuilder(command));
    }

    static Finished run(ProcessBuilder command) throws IOException, InterruptedException {
        long start = System.nanoTime();
        Process process = command.redirectErrorStream(true).start();
        process.getOutputStream().close();
        byte[] output = process.getInputStream().readAllBytes();
        int status = process.waitFor();
        double nanos = (double) (System.nanoTime() - start);
        return new Finished(status, new String(output, StandardCharsets.UTF_8), nanos);
    }

    /** This, if it succeeded. */
    Finished orFail(String what) throws IOException {
        if (status != 0) {
            throw new IOException((what + " failed with status " + status + "\n" + output).strip());
        }
        return this;
    }

    /** The rest of the one line that starts so. */
    String after(String start) throws IOException {
        List<String> lines =
                output.lines().filter(line -> line.startsWith(start)).toList();
        if (lines.size() != 1) {
            throw new IOException("expected one line that starts with '" + start.strip() + "' in:\n" + output.strip());
        }
        return lines.getFirst().substring(start.length());
    }

    /** The number on the line {@code NAME<tab>NUMBER}. */
    double figure(String name) throws IOException {
        return Double.parseDouble(after(name + "\t"));
    }
}
