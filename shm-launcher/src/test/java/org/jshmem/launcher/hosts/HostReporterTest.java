package org.jshmem.launcher.hosts;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.jshmem.heap.job.JobControl;
import org.junit.jupiter.api.Test;

/** The reports of a host with PEs 0 and 1, of which the first leaves and the second sends. */
class HostReporterTest {
    private final JobControl job = FakePe.job("a", "a", "b");
    private final FakePe leaver = new FakePe(job, 0);
    private final FakePe sender = new FakePe(job, 1);
    private final HostReporter reporter = new HostReporter(job, List.of(leaver, sender), null);

    @Test
    void newsOfAnExitWaitsForEarlierMessagesButNotForLaterOnes() throws InterruptedException {
        poll();
        sender.block.setIssued(1);
        leaver.exit();
        assertThat(poll().news()).isEmpty();
        sender.block.setIssued(2);
        assertThat(poll().news()).isEmpty();

        sender.block.setSettled(1);
        HostMessage.Report report = poll();

        assertThat(report.news())
                .containsOnlyKeys(0)
                .allSatisfy((_, state) -> assertThat(state.exited()).isTrue());
        assertThat(report.settled()).as("fit to prove a deadlock").isFalse();
        assertThat(report.trouble()).isNull();
    }

    @Test
    void aPeThatHaltsWithWritesPendingFailsTheJobUnlessThatIsEnding() throws InterruptedException {
        leaver.block.setWritesPending(true);
        assertThat(poll().trouble()).isNull();

        leaver.exit();

        assertThat(poll().trouble()).contains("PE 0 on host a has halted", "call quiet");
        job.requestGlobalExit(0);
        assertThat(poll().trouble()).isNull();
    }

    private HostMessage.Report poll() throws InterruptedException {
        return reporter.answer(new HostMessage.Poll(0, false, Map.of()));
    }
}
