package org.jshmem.tests.hosts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jshmem.tests.support.Command;
import org.jshmem.tests.support.Running;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Jobs that start on the first test host, which runs PEs too, and reach the second through a real sshd. */
class SshTest extends OnTestHosts {
    private static final Path SSHD = Path.of("/usr/sbin/sshd");

    @TempDir
    Path folder;

    private Running server;

    @BeforeEach
    void startServer() throws IOException {
        assumeTrue(Files.isExecutable(SSHD), "sshd is not installed: apt-get install openssh-server");
        Command.bash("ssh-keygen -q -t ed25519 -N '' -f key && ssh-keygen -q -t ed25519 -N '' -f host-key")
                .in(folder)
                .run()
                .assertHealthy();
        Files.writeString(folder.resolve("known"), "host2 " + Files.readString(folder.resolve("host-key.pub")));
        Files.writeString(folder.resolve("server"), """
                ListenAddress 10.77.0.2
                HostKey %1$s/host-key
                AuthorizedKeysFile %1$s/key.pub
                StrictModes no
                PidFile none
                """.formatted(folder));
        Files.writeString(folder.resolve("client"), """
                IdentityFile %1$s/key
                IdentitiesOnly yes
                UserKnownHostsFile %1$s/known
                BatchMode yes
                """.formatted(folder));
        hosts.on("host2", "mount -t tmpfs -o mode=755 tmpfs /run && mkdir /run/sshd");
        server = Command.of(hosts.remoteShell(), "host2", "exec " + SSHD + " -D -e -f " + folder.resolve("server"))
                .start();
        server.until("sshd listening", () -> server.err().contains("listening"));
    }

    @AfterEach
    void stopServer() {
        if (server != null) {
            server.close();
        }
    }

    @Test
    void gupsVerifies() {
        onlyInAFullRun();
        Path classes = Command.ROOT.resolve("examples/target/classes");

        assertThat(fromHost1(List.of("-cp", classes.toString(), "Gups", "12"))
                        .run()
                        .assertHealthy()
                        .out())
                .contains("3 PEs", "\n0 errors");
    }

    /** The cut takes the launchers' own channel too, so the second host has to clean up by itself. */
    @Test
    void aCutLinkEndsTheJobOnBothSides() {
        onlyInAFullRun();
        try (Running job = fromHost1(Programs.of(Programs.Busy.class)).start()) {
            Programs.awaitReady(job, 3);
            long[] far = Programs.pidsOf(job, 2);

            hosts.on("switch", "ip link set host2 down");

            assertThat(job.await(HostsFailureTest.AFTER_A_CUT).assertStatus(1).err())
                    .contains("host2");
            for (long pid : far) {
                ProcessHandle.of(pid)
                        .ifPresent(process -> assertThat(process.onExit()).succeedsWithin(Running.PROMPTLY));
            }
            hosts.on("switch", "ip link set host2 up");
            hosts.processesOn("host2").forEach(ProcessHandle::destroy); // sshd's session, which waits for TCP.
        }
    }

    private Command fromHost1(List<String> program) {
        return hosts.inside(
                "host1",
                Command.shmemrun(
                        "--remote-shell", "ssh -F " + folder.resolve("client"), "-H", "host1:1,host2:2", program));
    }
}
