package org.jshmem.check;

import java.io.IOException;
import java.io.OutputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.channels.FileChannel;
import java.nio.channels.FileChannel.MapMode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.jshmem.heap.Headroom;
import org.jshmem.heap.job.HeapException;
import org.jshmem.heap.job.JobControl;
import org.jshmem.heap.job.JobFile;
import org.jshmem.heap.job.Sizes;
import org.jshmem.heap.linux.Machine;

/** The launcher's side of one job's race check: it sets the PEs up, and reads what they find. Not thread-safe. */
public final class Checking {
    static final String FILE_PROPERTY = "jshmem.internal.check";

    private final Path file;
    private final MemorySegment log;
    private long read;

    /**
     * @param file an empty file that the PEs can open
     * @param arena outlives the PEs
     * @throws HeapException if there is no room for the checker
     */
    public Checking(Path file, JobControl job, Arena arena) {
        this.file = file;
        int pes = job.settings().pes();
        Machine machine = Machine.current();
        CheckLayout layout = new CheckLayout(pes, Sizes.alignUp(machine.totalBytes(), Sizes.MIB));
        Headroom room = Headroom.measure(machine, job.folder().orElse(null), pes);
        String need = "the race checker needs " + Sizes.show(layout.fixedBytes()) + " for " + pes + " PEs";
        if (layout.fixedBytes() > room.bytes()) {
            throw new HeapException(need + ", and " + room.limit() + " has " + Sizes.show(room.bytes())
                    + " free: check fewer PEs, or " + room.cure());
        }
        try (FileChannel channel = FileChannel.open(file)) {
            CheckFile.format(file, layout);
            log = channel.map(MapMode.READ_ONLY, 0, CheckLayout.LOG + CheckLayout.LOG_BYTES, arena);
        } catch (IOException e) {
            throw new HeapException(
                    need + ", in a sparse file of " + Sizes.show(layout.fileBytes()) + " (" + e.getMessage()
                            + "): raise the limit on file size (ulimit -f), or name another folder with --shm-dir",
                    e);
        }
    }

    /** Writes the jar for {@code -javaagent}. It only names the class, which the PEs find on their class path. */
    public static void writeAgent(OutputStream out) throws IOException {
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
        manifest.getMainAttributes().putValue("Premain-Class", "org.jshmem.check.Instrumenter");
        new JarOutputStream(out, manifest).close();
    }

    /** The options that load the checker into a PE. The PE's class path needs this module's jar too. */
    public List<String> jvmOptions(Path agent) {
        return List.of(
                "-javaagent:" + agent,
                "-XX:CompileCommand=quiet",
                "-XX:CompileCommand=dontinline,org.jshmem.check.Checker::plainAfresh",
                "-D" + JobFile.OBSERVER_PROPERTY + "=org.jshmem.check.Checker",
                "-D" + FILE_PROPERTY + "=" + file);
    }

    /** The reports and notes that have come since the last call. */
    public List<String> takeReports() {
        List<String> reports = new ArrayList<>();
        read = ReportLog.read(log, read, reports);
        return reports;
    }

    /** Ask once the PEs are gone. */
    public boolean foundRace() {
        return log.get(ValueLayout.JAVA_LONG, CheckLayout.RACED) != 0;
    }

    /** Whether the check has stopped early or has dropped records. Ask once the PEs are gone. */
    public boolean isIncomplete() {
        return log.get(ValueLayout.JAVA_LONG, CheckLayout.STOPPED) != 0
                || log.get(ValueLayout.JAVA_LONG, CheckLayout.DROPPED) != 0;
    }
}
