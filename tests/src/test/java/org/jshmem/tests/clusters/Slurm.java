package org.jshmem.tests.clusters;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jshmem.tests.support.Command;
import org.jshmem.tests.support.Outcome;
import org.jshmem.tests.support.Running;
import org.jshmem.tests.support.TestHosts;

/**
 * A real Slurm on three test hosts, with its controller on the first. Its daemons run only in the hosts' namespaces,
 * to which no route leads, and so need no authentication.
 */
final class Slurm implements AutoCloseable {
    private static final List<String> HOSTS = List.of("host1", "host2", "host3");

    private static final String CONFIGURATION = """
            ClusterName=test
            SlurmctldHost=host1
            SlurmUser=root
            AuthType=auth/none
            CredType=cred/none
            ProctrackType=proctrack/linuxproc
            TaskPlugin=task/none
            MpiDefault=none
            MailProg=/bin/true
            SelectType=select/cons_tres
            SelectTypeParameters=CR_CPU
            SchedulerParameters=batch_sched_delay=0
            SlurmdParameters=config_overrides
            StateSaveLocation=FOLDER/state
            SlurmdSpoolDir=FOLDER/spool-%n
            SlurmctldPidFile=FOLDER/slurmctld.pid
            SlurmdPidFile=FOLDER/slurmd-%n.pid
            NodeName=host[1-3] CPUs=4
            PartitionName=all Nodes=ALL Default=YES State=UP
            """;

    private final TestHosts hosts;
    private final Path folder;
    private final List<Running> daemons = new ArrayList<>();

    /** Skips the test if Slurm is not installed. */
    Slurm(Path folder) {
        assumeTrue(
                Files.isExecutable(Path.of("/usr/sbin/slurmd")) && Files.isExecutable(Path.of("/usr/sbin/slurmctld")),
                "Slurm is not installed: .ci/run --full installs it");
        this.folder = folder;
        hosts = new TestHosts(HOSTS.size());
    }

    /** Returns once every host takes jobs. */
    void start() throws IOException {
        Files.writeString(folder.resolve("slurm.conf"), CONFIGURATION.replace("FOLDER", folder.toString()));
        daemons.add(on("host1", "/usr/sbin/slurmctld", "-D").start());
        for (String host : HOSTS) {
            daemons.add(on(host, "/usr/sbin/slurmd", "-D").start());
        }
        daemons.getFirst()
                .until(
                        "every host idle",
                        () -> on("host1", "sinfo", "--noheader", "--format=%D %t")
                                .run()
                                .out()
                                .equals(HOSTS.size() + " idle\n"));
    }

    /** Runs a batch script to its end, and returns its status with what it wrote. */
    Outcome batch(String options, String script) throws IOException {
        Path file = Files.writeString(folder.resolve("script"), "#!/bin/sh -e\n#SBATCH " + options + "\n" + script);
        String wait = "sbatch --quiet --wait --output=out --error=err \"$1\"; s=$?; cat out; cat err >&2; exit $s";
        return on("host1", "sh", "-c", wait, "sh", file).run();
    }

    Command on(String host, Object... words) {
        return hosts.inside(host, Command.of(words).under("env", "--chdir=" + folder))
                .env("SLURM_CONF", folder.resolve("slurm.conf"));
    }

    @Override
    public void close() throws IOException {
        try (hosts) {
            daemons.forEach(Running::close);
            HOSTS.forEach(host -> hosts.processesOn(host).forEach(ProcessHandle::destroyForcibly));
        }
    }
}
