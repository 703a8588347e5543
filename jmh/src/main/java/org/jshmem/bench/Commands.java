package org.jshmem.bench;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;

/** What the two commands share: status 2 for a wrong command line, and 1 for a measurement that failed. */
final class Commands {
    private Commands() {}

    static CommandLine of(Object command) {
        return new CommandLine(command)
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setParameterExceptionHandler((e, _) -> fail(e.getCommandLine(), e.getMessage() + "\nSee --help.", 2))
                .setExecutionExceptionHandler((e, line, _) -> {
                    if (e instanceof IOException) {
                        return fail(line, String.valueOf(e.getMessage()), 1);
                    }
                    throw e;
                });
    }

    static void require(CommandLine line, boolean condition, String otherwise) {
        if (!condition) {
            throw new ParameterException(line, otherwise);
        }
    }

    static List<Metric> metrics(CommandLine line, List<String> names) {
        try {
            return Metric.select(names);
        } catch (IllegalArgumentException e) {
            throw new ParameterException(line, e.getMessage(), e);
        }
    }

    /** Refuses a file before minutes are spent on what should go into it. */
    static void requireWritable(CommandLine line, @Nullable Path file) {
        if (file == null) {
            return;
        }
        Path folder = file.toAbsolutePath().getParent();
        boolean writable = Files.exists(file)
                ? !Files.isDirectory(file) && Files.isWritable(file)
                : folder != null && Files.isDirectory(folder) && Files.isWritable(folder);
        require(line, writable, "cannot write '" + file + "': name a file in a folder that exists and is writable");
    }

    static void print(CommandLine line, String text) throws IOException {
        PrintWriter out = line.getOut();
        out.print(text);
        // System.out keeps its own errors from a writer around it.
        if (out.checkError() || System.out.checkError()) {
            throw new IOException("could not write to standard output");
        }
    }

    private static int fail(CommandLine line, String message, int status) {
        line.getErr().println(line.getCommandName() + ": " + message);
        return status;
    }
}
