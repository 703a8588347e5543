package org.jshmem.profile;

import com.google.gson.GsonBuilder;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.foreign.Arena;
import java.nio.channels.FileChannel;
import java.nio.channels.FileChannel.MapMode;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import org.jshmem.atomics.CallSite;
import org.jshmem.heap.job.JobControl;
import org.jshmem.heap.job.JobFile;
import org.jshmem.heap.job.Version;

/** The launcher's side of one job's profile: it sets the PEs up, and writes the two files when they are gone. */
public final class Profiling {
    static final String FILE_PROPERTY = "jshmem.internal.profile";

    private final Path folder;
    private final Path tallies;
    private final JobControl job;
    private final TallyLayout layout;

    /**
     * Prepares both places now, so that a long job is not run for nothing.
     *
     * @param folder where the results go
     * @param tallies an empty file that the PEs can open
     */
    public Profiling(Path folder, Path tallies, JobControl job) throws IOException {
        this.folder = Files.createDirectories(folder);
        if (!Files.isWritable(folder)) {
            throw new AccessDeniedException(folder.toString());
        }
        this.tallies = tallies;
        this.job = job;
        layout = new TallyLayout(job.settings().pes());
        try (RandomAccessFile file = new RandomAccessFile(tallies.toFile(), "rw")) {
            file.setLength(layout.fileBytes());
            byte[] headerAndSharedLane = new byte[(int) (layout.lane(0) + layout.site(0))];
            for (int pe = 0; pe < layout.pes(); pe++) {
                file.seek(pe * layout.peBytes());
                file.write(headerAndSharedLane);
            }
        }
    }

    /** The options that load the profiler into a PE. Its class path needs Chronicle Core too. */
    public List<String> jvmOptions() {
        return List.of(
                "-D" + JobFile.LISTENER_PROPERTY + "=" + Profiler.class.getName(),
                "-D" + FILE_PROPERTY + "=" + tallies);
    }

    /** Writes {@code profile.json} and {@code profile.html}. */
    public void write(String program, List<String> arguments, int status) throws IOException {
        long end = System.nanoTime(); // Linux gives every process the same monotonic clock.
        Profile profile;
        try (Arena arena = Arena.ofConfined();
                FileChannel channel = FileChannel.open(tallies)) {
            TallyReader reader = new TallyReader(channel.map(MapMode.READ_ONLY, 0, layout.fileBytes(), arena), layout);
            List<Profile.Pe> pes = new ArrayList<>();
            for (int pe = 0; pe < layout.pes(); pe++) {
                pes.add(reader.read(pe, end, CallSite.in(job.pe(pe).waits().read())));
            }
            profile = new Profile(
                    Profile.FORMAT_VERSION,
                    Version.RELEASE,
                    program,
                    arguments,
                    status,
                    Bottlenecks.straggler(pes),
                    pes,
                    reader.traffic(),
                    reader.sizes());
        }
        GsonBuilder json =
                new GsonBuilder().setPrettyPrinting().serializeNulls().disableHtmlEscaping();
        replace("profile.json", json.create().toJson(profile) + "\n");
        replace("profile.html", new Page(profile).html());
    }

    /** By renaming, so that an earlier profile is never left half overwritten. */
    private void replace(String name, String text) throws IOException {
        Path draft = folder.resolve("." + name + "." + ProcessHandle.current().pid());
        try {
            Files.write(draft, text.getBytes(StandardCharsets.UTF_8));
            Files.move(draft, folder.resolve(name), StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(draft);
        }
    }
}
