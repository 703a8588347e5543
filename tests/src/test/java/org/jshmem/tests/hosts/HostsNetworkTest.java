package org.jshmem.tests.hosts;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;
import org.jshmem.tests.support.Command;
import org.jshmem.tests.support.Effort;
import org.jshmem.tests.support.Outcome;
import org.jshmem.tests.support.Running;
import org.jshmem.tests.support.TestHosts.Ucx;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** How a job's hosts find each other, and nobody else. */
class HostsNetworkTest extends OnTestHosts {
    private static final List<String> PROGRAM = Programs.of(Mishaps.Inherits.class);

    @TempDir
    Path folder;

    static Stream<Ucx> builds() {
        return Stream.of(Ucx.values()).limit(Effort.of(1, 2));
    }

    /** The login on host2 is held back until host3, which is no part of the job, has connected. It sends nothing. */
    @ParameterizedTest
    @MethodSource("builds")
    void anIdleConnectionThatTheJobDidNotMakeEndsTheStartAndIsNamed(Ucx ucx) throws IOException {
        Path go = folder.resolve("go");
        Command command =
                withLoginOnHost2("until [ -e " + go + " ]; do sleep 0.05; done", "-H", "host1,host2", PROGRAM);
        try (Running job = command.env("JSHMEM_UCX", ucx.folder()).start()) {
            job.until("the agent's port", () -> !hosts.on("host1", "ss -Hlnt").isBlank());
            String port = hosts.on("host1", "ss -Hlnt").strip().split(" +", -1)[3];
            Command idle = Command.bash("exec 3<>/dev/tcp/$1 && echo connected && read -r", port.replace(':', '/'));
            try (Running stranger = hosts.inside("host3", idle).interactive().start()) {
                stranger.until("the connection", () -> stranger.out().contains("connected"));
                String from = hosts.on("host3", "ss -Hnt").strip().split(" +", -1)[3];

                Files.createFile(go);

                Outcome outcome = job.await().assertStatus(1);
                assertThat(outcome.out()).isEmpty();
                assertThat(outcome.err().lines())
                        .singleElement()
                        .asString()
                        .contains("host host1: a connection that the job did not make has come from " + from + " to "
                                + port);
            }
        }
    }

    @Test
    void theTimeoutCountsWhileALoginHangs() throws IOException {
        Outcome job = withLoginOnHost2("exec sleep 100", "--timeout", 1, "-H", "host2,host1", PROGRAM)
                .run();

        assertThat(job.assertStatus(124).err()).contains("timeout: the job has not started after 1 s", "host host2");
    }

    /**
     * Each host's address is on a bridge, beside a second bridge with Docker's address. The worker does not know the
     * head's name, the site has set UCX up for InfiniBand, and a module has put UCX on the library path.
     */
    @Test
    void aJobStartsOnAnOrdinaryClusterAndItsPesInheritOnlyWhatIsTheCallers() throws IOException {
        for (int n = 1; n <= 2; n++) {
            Path names =
                    Files.writeString(folder.resolve("hosts" + n), "127.0.0.1 localhost\n127.0.1.1 host" + n + "\n");
            hosts.on("host" + n, """
                    set -e; ip address flush dev eth0; ip link add br0 up type bridge; ip link set eth0 master br0
                    ip address add 10.77.0.%d/24 dev br0; mount --bind %s /etc/hosts
                    ip link add docker0 up type veth peer name inner; ip link set inner up
                    ip address add 172.17.0.1/16 dev docker0
                    until ip -brief link show br0 | grep -q ' UP '; do sleep 0.05; done""".formatted(n, names));
        }
        Path ucx = Path.of(Ucx.CONDA_FORGE.folder()).toRealPath();
        Command job = withLoginOnHost2("umask 022; set -- host2 \"${@:2}\"", "-H", "10.77.0.1,10.77.0.2", PROGRAM)
                .env("UCX_TLS", "rc,sm,self")
                .env("UCX_NET_DEVICES", "mlx5_0:1")
                .env("LD_LIBRARY_PATH", onlyUcxOf(ucx));

        Outcome outcome = hosts.inside("host1", job)
                .under("sh", "-c", "umask 077; exec \"$@\"", "sh")
                .run();

        String inherited = ": [0077, UCX_NET_DEVICES=mlx5_0:1, UCX_TLS=rc,sm,self, " + ucx + "]";
        assertThat(outcome.assertStatus(0).lines()).containsExactlyInAnyOrder("PE 0" + inherited, "PE 1" + inherited);
        assertThat(outcome.err().lines())
                .singleElement()
                .asString()
                .contains("TCP on br0, and not UCX_NET_DEVICES=mlx5_0:1");
    }

    @Test
    void thePesLoadTheUcxThatWasComparedWhateverTheLibraryPathLeadsTo() throws IOException {
        onlyInAFullRun();
        Path debians = Path.of(hosts.on("host1", "ldconfig -p | sed -n 's/.*libucp.so.0 .*=> //p'")
                        .strip())
                .toRealPath()
                .getParent();

        Outcome job = hosts.shmemrun("host1,host2", PROGRAM)
                .env("JSHMEM_UCX", debians)
                .env("LD_LIBRARY_PATH", onlyUcxOf(Path.of(Ucx.CONDA_FORGE.folder())))
                .run();

        assertThat(job.assertHealthy().lines())
                .hasSize(2)
                .allMatch(line -> line.matches("PE \\d: \\[\\d+, " + debians + "]"));
    }

    @Test
    void ucxNetDevicesChoosesTheDeviceUnlessTheOptionOverrulesItAloud() {
        onlyInAFullRun();
        for (int n = 1; n <= 2; n++) {
            hosts.on(
                    "host" + n,
                    "ip link add eth1 link eth0 up type macvlan && ip address add 10.78.0." + n + "/24 dev eth1");
        }

        assertThat(hosts.shmemrun("host1,host2", "--verbose", PROGRAM)
                        .env("UCX_NET_DEVICES", "eth1")
                        .run()
                        .assertStatus(0)
                        .err())
                .containsPattern("UCX .* on eth1")
                .doesNotContain(" on eth0");
        assertThat(hosts.shmemrun("host1,host2", "--network", "eth0", PROGRAM)
                        .env("UCX_NET_DEVICES", "eth1")
                        .run()
                        .assertStatus(0)
                        .err()
                        .lines())
                .containsExactly("shmemrun: --network eth0 overrules UCX_NET_DEVICES=eth1");
        assertThat(hosts.shmemrun("host1,host2", PROGRAM)
                        .env("UCX_NET_DEVICES", "eth7")
                        .run()
                        .assertStatus(1)
                        .err())
                .contains("UCX_NET_DEVICES=eth7 allows none", "--network");
    }

    @ParameterizedTest
    @MethodSource("builds")
    void aHostThatIsReachedOnlyByItsDevicesSecondAddressIsRefusedWithTheCure(Ucx ucx) {
        onlyInAFullRun();
        hosts.on(
                "host1",
                "ip address flush dev eth0 && ip address add 192.168.9.1/24 dev eth0 && ip address add 10.77.0.1/24 dev eth0");

        Outcome job = hosts.shmemrun("host1,host2", PROGRAM)
                .env("JSHMEM_UCX", ucx.folder())
                .run();

        assertThat(job.assertStatus(1).err())
                .contains("cannot reach host host1 at 192.168.9.1:", "only the first address of a device");
        assertThat(job.out()).isEmpty();
    }

    /** A remote shell that runs some text first for any host but host1. */
    private Command withLoginOnHost2(String text, Object... arguments) throws IOException {
        Path shell = Files.writeString(
                folder.resolve("shell"),
                "#!/bin/bash\nif [ $1 != host1 ]; then " + text + "; fi\nexec " + hosts.remoteShell() + " \"$@\"\n");
        Files.setPosixFilePermissions(shell, PosixFilePermissions.fromString("rwx------"));
        return Command.shmemrun(Stream.concat(Stream.of("--remote-shell", shell), Stream.of(arguments))
                        .toArray())
                .env("JSHMEM_UCX", null);
    }

    /** A folder with links to UCX's libraries. The build's own folder has other libraries, which the tools must not load. */
    private Path onlyUcxOf(Path build) throws IOException {
        Path links = Files.createDirectory(folder.resolve("lib"));
        for (String name : List.of("libucm.so.0", "libucs.so.0", "libuct.so.0", "libucp.so.0")) {
            Files.createSymbolicLink(links.resolve(name), build.resolve(name));
        }
        return links;
    }
}
