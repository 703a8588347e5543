package org.jshmem.launcher.supervise;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import org.jshmem.atomics.sync.WaitReport;
import org.jshmem.atomics.sync.WaitStatus;
import org.jshmem.heap.job.HeapException;
import org.jshmem.heap.job.JobControl;
import org.jshmem.heap.job.JobFile;
import org.jshmem.heap.job.MailState;
import org.jshmem.heap.job.PeBlock;
import org.jshmem.heap.job.Sizes;
import org.jshmem.heap.linux.NamelessFile;
import org.jshmem.launcher.exit.StartException;

/** {@code --status}: reads another launcher's control blocks, through a mapping that cannot write. */
public final class JobStatus {
    private JobStatus() {}

    public static String of(long pid) {
        Path process = Path.of("/proc", Long.toString(pid));
        if (!Files.exists(process)) {
            throw new StartException("there is no process " + pid + ": give the process id of a running shmemrun");
        }
        try (Arena arena = Arena.ofConfined()) {
            return describe(pid, JobFile.inspect(NamelessFile.find(process, JobFile.NAME_PREFIX), arena));
        } catch (AccessDeniedException e) {
            throw new StartException("process " + pid + " is another user's: only a job's owner can see it", e);
        } catch (IOException e) {
            throw new StartException("process " + pid + " runs no job: give the process id of a running shmemrun", e);
        } catch (HeapException e) {
            throw new StartException("cannot read the job of process " + pid + ": " + e.getMessage(), e);
        }
    }

    private static String describe(long pid, JobControl job) {
        int pes = job.settings().pes();
        StringBuilder text = new StringBuilder("Job " + pid + ": " + pes + (pes == 1 ? " PE" : " PEs"));
        text.append(job.isEnding() ? ", ending\n" : "\n");
        for (int pe = 0; pe < pes; pe++) {
            PeBlock block = job.pe(pe);
            text.append("PE " + pe + job.where(pe) + ": heap " + Sizes.show(block.heapUsed()) + "; ");
            long since = WaitStatus.of(block).waitingSince();
            if (since != 0 && !block.hasExited()) {
                text.append(String.format(Locale.ROOT, "for %.1f s ", (System.currentTimeMillis() - since) / 1e3));
            }
            text.append(String.join("\n    and ", WaitReport.activities(block))).append('\n');
            for (String messages : MailState.of(job, pe).backlog()) {
                text.append("    backlog: ").append(messages).append('\n');
            }
        }
        return text.toString();
    }
}
