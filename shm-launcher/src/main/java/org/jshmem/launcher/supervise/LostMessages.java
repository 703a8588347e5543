package org.jshmem.launcher.supervise;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jshmem.heap.job.JobControl;
import org.jshmem.heap.job.MailRecord;
import org.jshmem.heap.job.MailState;

/** Finds the messages of mailboxes that were never handled, once every PE is gone. */
final class LostMessages {
    private static final long PAUSE_MILLIS = 10;

    private LostMessages() {}

    /**
     * Returns the report, or nothing if no message was lost. PEs that close have found their losses themselves. If any
     * has exited without closing, whatever the ledgers still hold is lost too.
     *
     * @param givesUp whether to stop waiting for the other hosts
     */
    static List<String> report(JobControl job, BooleanSupplier givesUp) throws InterruptedException {
        int pes = job.settings().pes();
        Set<String> lines = new LinkedHashSet<>(); // Both ends may have found one loss.
        boolean unsettled = false;
        for (int pe = 0; pe < pes; pe++) {
            lines.addAll(job.pe(pe).mail().lost());
            unsettled |= job.pe(pe).mail().isUnsettled();
        }
        if (unsettled && awaitFreshCopies(job, givesUp)) {
            for (int pe = 0; pe < pes; pe++) {
                lines.addAll(MailState.of(job, pe).backlog());
            }
        }
        return lines.isEmpty() ? List.of() : List.of(MailRecord.lossReport(lines));
    }

    /** A host's last report may be older than another host's last messages. So may the survey that is under way. */
    private static boolean awaitFreshCopies(JobControl job, BooleanSupplier givesUp) throws InterruptedException {
        for (long fresh = job.surveys() + 2; job.spansHosts() && job.surveys() < fresh; Thread.sleep(PAUSE_MILLIS)) {
            if (givesUp.getAsBoolean()) {
                return false;
            }
        }
        return true;
    }
}
