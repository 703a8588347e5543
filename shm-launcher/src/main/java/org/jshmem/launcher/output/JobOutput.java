package org.jshmem.launcher.output;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jshmem.launcher.exit.StartException;
import org.jspecify.annotations.Nullable;

/**
 * Where a job's output goes: to two streams that all PEs share, or to files of its own for each PE. The files too are
 * written by the launcher, because a PE's {@code System.out} would hide a full disk.
 */
public final class JobOutput {
    private final LineSink output;
    private final LineSink error;
    private final @Nullable OutputFiles names;
    private final List<LineSink> files = new ArrayList<>();

    /** The files, if there are any, take the PEs' output. The launcher's messages always go to the error stream. */
    public JobOutput(OutputStream output, OutputStream error, boolean tagged, @Nullable OutputFiles names) {
        this.output = new LineSink("the job's output", output, tagged);
        this.error = error.equals(output) ? this.output : new LineSink("the job's output", error, tagged);
        this.names = names;
    }

    /**
     * Opens the way for one PE: a sink for its standard output, then one for its standard error. There is only the
     * first if both streams end in one place. The PE must then write both to one pipe, so that their order is kept.
     */
    public List<LineSink> sinksFor(int pe, int pes) {
        if (names != null) {
            return names.of(pe, pes).stream().map(this::createFile).toList();
        }
        return error.equals(output) ? List.of(output) : List.of(output, error);
    }

    /** Whether {@link #sinksFor} gives one sink. */
    public boolean mergesStreams() {
        return names != null ? !names.isFolder() : error.equals(output);
    }

    /** Where the launcher's own messages go. */
    public LineSink error() {
        return error;
    }

    /** A sink that has lost output, if any has. */
    public @Nullable LineSink failedSink() {
        for (LineSink file : files) {
            if (file.failure() != null) {
                return file;
            }
        }
        if (output.failure() != null) {
            return output;
        }
        return error.failure() != null ? error : null;
    }

    /** May make a sink fail: NFS reports a full disk only now. */
    public void closeFiles() {
        for (LineSink file : files) {
            file.close();
        }
    }

    private LineSink createFile(Path file) {
        try {
            Files.createDirectories(file.resolveSibling(""));
            files.add(new LineSink("the job's output to " + file, new FileOutputStream(file.toFile()), false));
            return files.getLast();
        } catch (IOException e) {
            throw new StartException(
                    "cannot write the PEs' output to " + file + " (" + e + "): name a writable folder; if a limit"
                            + " is the cause, raise it (ulimit -n)",
                    e);
        }
    }
}
