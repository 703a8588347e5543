package org.jshmem.tests.hosts;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.jshmem.heap.job.Version;
import org.jshmem.tests.support.Command;
import org.jshmem.tests.support.Outcome;
import org.jshmem.tests.support.TestHosts.Ucx;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Hosts that cannot take part are named, with the cure, before any PE runs. */
class HostsSetUpTest extends OnTestHosts {
    private static final List<String> PROGRAM = Programs.of(Programs.Sockets.class);

    @TempDir
    Path folder;

    @Test
    void aHostThatCannotBeReached() {
        assertThat(refusal(hosts.shmemrun("host1,host9", PROGRAM)))
                .contains("cannot start JShmem on host host9", "Could not resolve hostname host9", "host9 true' works");
    }

    @Test
    void aHostWithoutUcx() {
        assertThat(refusal(hosts.shmemrun("host1,host2", PROGRAM).env("JSHMEM_UCX", folder)))
                .contains("host host1: ", "apt-get install libucx0");
    }

    @Test
    void aHostWithAnotherUcx() {
        onlyInAFullRun();
        hosts.on("host2", "mount --bind " + Ucx.CONDA_FORGE.folder() + " " + folder);
        hosts.on("host1", "mount --bind $(dirname $(ldconfig -p | sed -n 's/.*libucp.so.0 .*=> //p')) " + folder);

        assertThat(refusal(hosts.shmemrun("host1,host2", PROGRAM).env("JSHMEM_UCX", folder)))
                .containsPattern("host host2 has UCX [\\d.]+, but host host1 has");
    }

    @Test
    void aHostWithoutTheDevice() {
        onlyInAFullRun();

        assertThat(refusal(hosts.shmemrun("host1,host2", "--network", "all", PROGRAM)))
                .contains("host host1: it has no network device 'all'", "[eth0]");
    }

    @Test
    void aHostWithAnotherProgram() {
        Path own = Programs.CLASSES.resolve(Programs.Sockets.class.getName().replace('.', '/') + ".class");
        Path other = own.resolveSibling("Programs$Busy.class");
        hosts.on("host2", "mount --bind '" + other + "' '" + own + "'");

        assertThat(refusal(hosts.shmemrun("host1,host2", PROGRAM))).contains("host host2: " + own + " differs");
    }

    @Test
    void aHostWithAnotherJShmem() throws IOException {
        onlyInAFullRun();
        Path jar = Command.SHMEMRUN
                .resolve("../../lib/shm-ucx-" + Version.RELEASE + ".jar")
                .normalize();
        Path changed = Files.copy(jar, folder.resolve("changed.jar"));
        try (FileSystem contents = FileSystems.newFileSystem(changed)) {
            Files.writeString(contents.getPath("more"), "more");
        }
        hosts.on("host2", "mount --bind '" + changed + "' '" + jar + "'");

        assertThat(refusal(hosts.shmemrun("host1,host2", PROGRAM)))
                .contains("host host2: it has JShmem " + Version.RELEASE);
    }

    @Test
    void aHostWithoutTheWorkingFolder() throws IOException {
        onlyInAFullRun();
        Path inner = Files.createDirectory(folder.resolve("inner"));
        hosts.on("host2", "mount -t tmpfs tmpfs " + folder);

        assertThat(refusal(hosts.shmemrun("host1,host2", PROGRAM).in(inner)))
                .contains("host host2: there is no folder");
    }

    @Test
    void aDescriptorThatOnlyTheLauncherHas() {
        Command job = Command.bash(
                "\"$SHMEMRUN\" --remote-shell \"$1\" -H host1,host2 \"${@:2}\" /dev/fd/3 3</dev/null",
                hosts.remoteShell(),
                PROGRAM);

        assertThat(job.run().assertStatus(2).err()).contains("'/dev/fd/3' names a descriptor");
    }

    /** The copy's path needs quoting, the login script talks, and only the launcher's host has the source file. */
    @Test
    void oddPathsAndChattyLoginsDoNoHarmAndASourceFileIsCompiledOnce() throws IOException {
        Path home = folder.resolve("it's $(a) home");
        Command.bash(
                        "mkdir \"$2\" && cp -r \"$1\"/bin \"$1\"/lib \"$2\"",
                        Command.SHMEMRUN.getParent().getParent(),
                        home)
                .run()
                .assertHealthy();
        Path shell = Files.writeString(
                folder.resolve("my shell"),
                "#!/bin/sh\nshift\nprintf Welcome\nexec " + hosts.remoteShell() + " \"$@\"\n");
        Files.setPosixFilePermissions(shell, PosixFilePermissions.fromString("rwx------"));
        Path source = Files.writeString(
                Files.createDirectory(folder.resolve("source")).resolve("App.java"),
                "void main() { try (var shmem = org.jshmem.Shmem.init()) { IO.println(shmem.world().reduce(org.jshmem.Op.SUM, 2L)); } }");
        for (String host : List.of("host1", "host2")) {
            hosts.on(host, "mount -t tmpfs tmpfs " + source.getParent());
        }

        Outcome job = Command.of(
                        home.resolve("bin/shmemrun"),
                        "--remote-shell",
                        "'" + shell + "' -x",
                        "-H",
                        "host1,host2",
                        source)
                .env("JSHMEM_AOT", "off")
                .run();

        assertThat(job.assertHealthy().lines()).containsExactly("4", "4");
    }

    private static String refusal(Command job) {
        Outcome outcome = job.run().assertStatus(1);
        assertThat(outcome.out()).isEmpty();
        return outcome.err();
    }
}
