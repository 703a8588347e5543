package org.jshmem.tests.launcher;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.jshmem.tests.launcher.Jobs.jarOf;
import static org.jshmem.tests.launcher.Jobs.job;
import static org.jshmem.tests.support.Command.shmemrun;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jshmem.tests.support.Command;
import org.jshmem.tests.support.Outcome;
import org.jshmem.tests.support.Running;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CommandLineTest {
    @TempDir
    Path folder;

    static final class Echo {
        void main(String[] args) {
            System.out.println(String.join("|", args) + " V=" + System.getenv("V") + " k=" + System.getProperty("k")
                    + " ea=" + Echo.class.desiredAssertionStatus());
        }
    }

    @Test
    void everythingAfterTheProgramIsTheProgramsOwn() throws IOException {
        Files.writeString(folder.resolve("list"), "expanded");
        jarOf(folder.resolve("App.jar"), Echo.class);

        Outcome outcome = shmemrun("App.jar", "-n", 9, "--help", "-Dk=y", "--", "@list", "")
                .in(folder)
                .run();

        assertThat(outcome.assertHealthy().lines())
                .hasSize(Runtime.getRuntime().availableProcessors())
                .containsOnly("-n|9|--help|-Dk=y|--|@list| V=null k=null ea=false");
    }

    @Test
    void spacesQuotesAndAccentsSurviveInAnAsciiLocale() throws IOException {
        jarOf(folder.resolve("App.jar"), Echo.class);
        // The script spells the accent in bytes, so that this JVM's own locale does not matter.
        String script = """
                set -e
                dir=$PWD/$'my dir \\303\\251'
                trap 'rm -rf "$dir" link' EXIT
                mkdir "$dir" && cp -r "${SHMEMRUN%/*/*}"/{bin,lib} App.jar "$dir" && ln -s "$dir/bin/shmemrun" link
                (cd "$dir" && ../link -n 2 --output-dir "$dir/out" -x 'V=a=b c' '-Dk=a b' \\
                    "$dir/App.jar" 'a b' '"q"' '*' $'\\303\\251')
                cat "$dir"/out/pe-1.*
                """;

        Outcome outcome = Command.bash(script)
                .env("LC_ALL", "C")
                .env("JSHMEM_AOT", "off")
                .in(folder)
                .run();

        assertThat(outcome.assertHealthy().lines()).containsExactly("a b|\"q\"|*|é V=a=b c k=a b ea=false");
    }

    @Test
    void jvmOptionsKeepTheirOrderAndOpenMpisOptionsAreAccepted() {
        Outcome outcome = job(
                        "-np 3 --np=1 --oversubscribe --allow-run-as-root -x V -Dk=1 -J-Dk=2 -Dk=3 -ea", Echo.class)
                .env("V", "inherited")
                .run();

        assertThat(outcome.assertHealthy().lines()).containsExactly(" V=inherited k=3 ea=true");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "-n 0 App.jar | '0'",
                "-n 1025 App.jar | 1024",
                "-n many App.jar | 'many'",
                "--tag-output=true App.jar | --tag-output takes no value",
                "--frobnicate App.jar | --frobnicate",
                "Absent.jar | Absent.jar",
                "Absent.java | Absent.java",
                "Main | -cp",
                "Text.jar | as a jar",
                "-n 2 | no program",
                "--timeout 0 App.jar | '0'",
                "--bind-to board App.jar | board",
                "--debug 5005 App.jar | PE:PORT",
                "-n 2 --debug 2:5005 App.jar | 0 to 1",
                "--shm-dir absent App.jar | absent",
                "-x =1 App.jar | -x",
                "-J Xmx1g App.jar | Xmx1g",
                "--status me | 'me'"
            })
    void aWrongCommandLineGetsOneLineThatNamesTheCulprit(String line, String culprit) throws IOException {
        jarOf(folder.resolve("App.jar"), Echo.class);
        Files.writeString(folder.resolve("Text.jar"), "text");

        Outcome outcome = shmemrun(List.of(line.split(" ", -1))).in(folder).run();

        assertThat(outcome.assertStatus(2).err()).contains(culprit).hasLineCount(1);
        assertThat(outcome.out()).isEmpty();
    }

    @Test
    void theManualHasEveryOptionThatTheHelpHas() throws IOException {
        String help = shmemrun("--help").run().assertHealthy().out();

        List<String> options = Pattern.compile("--[a-z-]+")
                .matcher(help)
                .results()
                .map(MatchResult::group)
                .toList();

        assertThat(options).contains("--np", "--status");
        assertThat(Files.readString(Command.ROOT.resolve("docs/launcher.md"))).contains(options);
    }

    @Test
    void theVariablesOfOpenShmemPrintOnceForTheJob() {
        Outcome outcome = job("-n 3 -x SHMEM_VERSION=1", Programs.Hello.class).run();
        Outcome debug = job("-n 1", Programs.Hello.class).env("SMA_DEBUG", "1").run();

        assertThat(outcome.assertStatus(0).err()).containsOnlyOnce("JShmem");
        assertThat(debug.assertStatus(0).err()).contains("heap file", "PE 0 is not bound");
    }

    @Test
    void onePeWaitsForADebuggerOnLoopback() throws IOException {
        int port = freePort();
        try (Running job = job("-n 2 --debug 1:" + port, Programs.Hello.class).start()) {
            job.until("the debugger's port", () -> isListening(job, port));
            assertThat(job.out()).isEmpty();
            // A debugger that leaves lets the JVM go on, once it has been told that the JVM has started.
            try (Socket debugger = new Socket(InetAddress.getLoopbackAddress(), port)) {
                byte[] handshake = "JDWP-Handshake".getBytes(US_ASCII);
                debugger.getOutputStream().write(handshake);
                assertThat(debugger.getInputStream().readNBytes(handshake.length + 11))
                        .startsWith(handshake);
            }

            Outcome outcome = job.await().assertStatus(0);
            assertThat(outcome.lines()).containsExactlyInAnyOrder("hello 0 of 2", "hello 1 of 2");
            assertThat(outcome.err()).contains("PE 1 waits for a debugger on 127.0.0.1:" + port);
        }
    }

    @Test
    void aPeThatWaitsForADebuggerDiesWithTheLauncher() throws IOException {
        int port = freePort();
        try (Running job = job("-n 1 --debug 0:" + port, Programs.Hello.class).start()) {
            job.until("the debugger's port", () -> isListening(job, port));
            job.signal("KILL", job.pid());

            job.await(Running.PROMPTLY).assertStatus(137);
        }
    }

    private static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    /** Asks the kernel, because a trial connection would count as the debugger. */
    private static boolean isListening(Running job, int port) {
        String entry = String.format("0100007F:%04X [0:]* 0A", port);
        return Command.bash("cat /proc/$1/net/tcp* | grep -q \"$2\"", job.pid(), entry)
                        .run()
                        .status()
                == 0;
    }
}
