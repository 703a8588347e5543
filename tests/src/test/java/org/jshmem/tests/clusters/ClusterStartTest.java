package org.jshmem.tests.clusters;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.jshmem.tests.support.Command;
import org.jshmem.tests.support.Outcome;
import org.jshmem.tests.support.TestHosts;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Jobs that start as on an ordinary cluster: from its host files, its logins and its allocations' variables. */
class ClusterStartTest {
    static final List<String> WHERE =
            List.of("-cp", Command.ROOT.resolve("tests/target/test-classes").toString(), Where.class.getName());

    @TempDir
    Path folder;

    /** The launcher's host calls itself "node", which is also the first part of the other's name. */
    @Test
    void namesakesAreTwoHostsAndALoginsJvmOptionsDoNoHarm() throws IOException {
        try (TestHosts hosts = new TestHosts(2)) {
            hosts.on("host1", "hostname node && printf '10.77.0.1 node.east\\n10.77.0.2 node.west\\n' >>/etc/hosts");
            Path shell = script(
                    "shell",
                    "[ \"$1\" = node.west ] && shift && exec " + hosts.remoteShell() + " host2 'export"
                            + " JAVA_TOOL_OPTIONS=-XX:+UseG1GC JDK_JAVA_OPTIONS=-Xmx1m _JAVA_OPTIONS=-XX:+UseZGC;' \"$@\"");
            Path file = Files.writeString(folder.resolve("hosts"), "spare slots=0\nnode.east\nnode.west\nnode.west\n");

            Command job = Command.shmemrun("--remote-shell", shell, "--hostfile", file, WHERE);

            assertThat(hosts.inside("host1", job).run().assertHealthy().lines()).containsExactly("on node host2 host2");
        }
    }

    /** The stand-in for srun runs the words that follow its options, on the host that they name. */
    @Test
    void aBatchScriptTakesItsAllocationThroughSrun() throws IOException {
        try (TestHosts hosts = new TestHosts(2)) {
            script(
                    "srun",
                    "[ -z \"$SRUN_CPUS_PER_TASK\" ] || exit 9\n"
                            + "while [ \"${1#--nodelist=}\" = \"$1\" ]; do shift; done\nhost=${1#*=}\nshift\n"
                            + "exec nsenter -t \"$(cat "
                            + Path.of(hosts.remoteShell()).getParent()
                            + "/$host.pid)\" -n -m -u \"$@\"");
            Command job = inAllocation(Command.shmemrun(WHERE, "printenv", "SRUN_CPUS_PER_TASK"))
                    .env("SRUN_CPUS_PER_TASK", 4)
                    .env("PATH", folder + ":" + System.getenv("PATH"));

            assertThat(hosts.inside("host1", job).run().assertHealthy().lines())
                    .containsExactlyInAnyOrder("on host1 host1 host2", "4");
        }
    }

    /** Only the job of the script itself has the allocation's hosts. Those of its PEs and tasks stay where they are. */
    @Test
    void aJobThatAPeOrATaskStartsStaysOnItsHost() {
        List<Object> inner = List.of(Command.SHMEMRUN, "--remote-shell", "false", "-n", 1);

        Outcome ofPe = inAllocation(Command.shmemrun("--host", "localhost", WHERE, inner, WHERE))
                .env("SLURMD_NODENAME", null)
                .run();
        Outcome ofTask = inAllocation(Command.of(inner, WHERE))
                .env("SLURMD_NODENAME", null)
                .env("SLURM_STEP_ID", 0)
                .env("SLURM_STEP_NUM_TASKS", 3)
                .run();

        assertThat(ofPe.assertHealthy().lines()).hasSize(2);
        assertThat(ofTask.assertHealthy().lines()).hasSize(1);
    }

    @Test
    void maxSlotsHoldsForEveryWayToAskForPes() throws IOException {
        Path file = Files.writeString(folder.resolve("hosts"), "localhost slots=1 max_slots=2\n");

        for (String option : List.of("-n", "-N")) {
            Outcome job = Command.shmemrun("--hostfile", file, option, 3, WHERE).run();

            assertThat(job.assertStatus(2).err()).contains("raise max_slots").hasLineCount(1);
        }
    }

    private static Command inAllocation(Command command) {
        return command.env("SLURM_JOB_ID", 1)
                .env("SLURM_JOB_NODELIST", "host[1-2]")
                .env("SLURM_TASKS_PER_NODE", "2,1")
                .env("SLURM_PROCID", 0)
                .env("SLURMD_NODENAME", "host1");
    }

    private Path script(String name, String text) throws IOException {
        Path file = Files.writeString(folder.resolve(name), "#!/bin/sh\n" + text + "\n");
        return Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
    }
}
