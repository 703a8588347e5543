package org.jshmem.profile;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonIOException;
import com.samskivert.mustache.MustacheException;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.channels.FileChannel.MapMode;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jshmem.atomics.sync.WaitStatus;
import org.jshmem.heap.job.JobControl;
import org.jshmem.heap.job.Version;

/** The launcher's side of one job's profile: it sets the PEs up, and writes the two files when they are gone. */
public final class Profiling {
    /** The profile was written, but lacks some calls. */
    public static final class IncompleteException extends IOException {
        private static final long serialVersionUID = 1;

        IncompleteException(Path folder) {
            super("some calls are missing from the profile in " + folder + ", because the heap's file system had no"
                    + " room for their counters: make room there, or choose another with --shm-dir");
        }
    }

    private final Path folder;
    private final Counters counters;
    private final Map<Integer, Long> ends = new HashMap<>();
    private final JobControl job;
    private final CounterLayout layout;

    /**
     * Prepares both places now, so that a long job is not run for nothing.
     *
     * @param folder where the results go
     * @param counters an empty file that the PEs can open
     */
    public Profiling(Path folder, Path counters, JobControl job) throws IOException {
        this.folder = Files.createDirectories(folder);
        if (!Files.isWritable(folder)) {
            throw new AccessDeniedException(folder.toString());
        }
        this.job = job;
        this.counters = new Counters(counters, job.settings().pes());
        layout = this.counters.layout;
    }

    public Counters counters() {
        return counters;
    }

    /** Says what {@link System#nanoTime} gave at the job's end, on the host of a PE that ran on another. */
    public void setEnd(int pe, long nanos) {
        ends.put(pe, nanos);
    }

    /** Writes {@code profile.json} and {@code profile.html}. */
    public void write(String program, List<String> arguments, int status) throws IOException {
        long end = System.nanoTime(); // Linux gives every process of a host the same monotonic clock.
        CounterReader reader = new CounterReader(layout);
        List<Profile.Pe> pes = new ArrayList<>();
        try (FileChannel channel = FileChannel.open(counters.path)) {
            for (int pe = 0; pe < layout.pes(); pe++) {
                try (Arena arena = Arena.ofConfined()) {
                    MemorySegment part = channel.map(MapMode.READ_ONLY, pe * layout.peBytes(), layout.peBytes(), arena);
                    pes.add(reader.read(
                            pe,
                            part,
                            ends.getOrDefault(pe, end),
                            WaitStatus.of(job.pe(pe)).callSite()));
                }
            }
        }
        Profile profile = new Profile(
                Profile.FORMAT_VERSION,
                Version.RELEASE,
                program,
                arguments,
                status,
                Bottlenecks.straggler(pes),
                pes,
                reader.traffic(),
                reader.sizes());
        Gson json = new GsonBuilder()
                .setPrettyPrinting()
                .serializeNulls()
                .disableHtmlEscaping()
                .create();
        replace("profile.json", out -> {
            json.toJson(profile, out);
            out.write('\n');
        });
        replace("profile.html", new Page(profile)::write);
        if (reader.incomplete()) {
            throw new IncompleteException(folder);
        }
    }

    private interface Contents {
        void write(Writer out) throws IOException;
    }

    /** By renaming, so that an earlier profile is never left half overwritten. */
    private void replace(String name, Contents contents) throws IOException {
        Path draft = folder.resolve("." + name + "." + ProcessHandle.current().pid());
        try {
            // Unlike Files.newBufferedWriter, this writes an argument that is not valid Unicode, with a '?' in it.
            try (Writer out =
                    new BufferedWriter(new OutputStreamWriter(Files.newOutputStream(draft), StandardCharsets.UTF_8))) {
                contents.write(out);
            } catch (JsonIOException | MustacheException e) {
                throw new IOException(e.getMessage(), e); // Both libraries wrap a full disk's exception.
            }
            Files.move(draft, folder.resolve(name), StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(draft);
        }
    }
}
