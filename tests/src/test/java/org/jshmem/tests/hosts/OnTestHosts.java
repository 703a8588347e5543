package org.jshmem.tests.hosts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.util.List;
import org.jshmem.tests.support.Effort;
import org.jshmem.tests.support.Running;
import org.jshmem.tests.support.TestHosts;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** Gives each test three new hosts, and fails it if a process or a file is left on one. */
abstract class OnTestHosts {
    TestHosts hosts;

    static void onlyInAFullRun() {
        assumeTrue(Effort.FULL, "only in a full run");
    }

    @BeforeEach
    final void makeHosts() {
        hosts = new TestHosts(3);
    }

    @AfterEach
    final void nothingIsLeft() throws IOException, InterruptedException {
        if (hosts == null) {
            return;
        }
        try (TestHosts made = hosts) {
            long deadline = System.nanoTime() + Running.PROMPTLY.toNanos();
            for (String host : List.of("host1", "host2", "host3")) {
                while (!made.processesOn(host).isEmpty() && deadline - System.nanoTime() > 0) {
                    Thread.sleep(20);
                }
                List<ProcessHandle> left = made.processesOn(host);
                List<ProcessHandle.Info> names =
                        left.stream().map(ProcessHandle::info).toList();
                left.forEach(ProcessHandle::destroyForcibly);
                assertThat(names).as("processes on " + host).isEmpty();
                assertThat(made.on(host, "ls -A /dev/shm"))
                        .as("files on " + host)
                        .isEmpty();
            }
        }
    }
}
