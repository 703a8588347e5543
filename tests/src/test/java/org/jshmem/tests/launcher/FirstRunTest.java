package org.jshmem.tests.launcher;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jshmem.tests.launcher.Jobs.job;
import static org.jshmem.tests.launcher.Jobs.write;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jshmem.heap.job.JobFile;
import org.jshmem.heap.job.Version;
import org.jshmem.tests.support.Command;
import org.jshmem.tests.support.Effort;
import org.jshmem.tests.support.Outcome;
import org.jshmem.tests.support.Running;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Caches, temporary folders and JDKs that are missing or broken cost time or give one message, and nothing more. */
class FirstRunTest {
    /** Not even root can write here. */
    private static final Path READ_ONLY = Path.of("/proc");

    @TempDir
    Path folder;

    private static void assertHello(Outcome outcome) {
        assertThat(outcome.assertHealthy().lines()).hasSize(4).allMatch(line -> line.startsWith("hello"));
    }

    private Command hello(String options) {
        return job(options, Programs.Hello.class).env("XDG_CACHE_HOME", folder);
    }

    private List<Path> caches() throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.filter(file -> file.toString().endsWith(".aot")).toList();
        }
    }

    private void assertCachesAreAccepted() {
        Outcome outcome =
                job("-n 1", Mapped.class).env("XDG_CACHE_HOME", folder).run();

        assertThat(outcome.assertHealthy().out()).contains("/pe.aot", "/launcher.aot");
    }

    /** Prints the files that this JVM and the launcher's have mapped: a JVM unmaps a cache that it refuses. */
    static final class Mapped {
        void main() throws IOException {
            ProcessHandle self = ProcessHandle.current();
            for (ProcessHandle process : List.of(self, self.parent().orElseThrow())) {
                System.out.print(Files.readString(Path.of("/proc/" + process.pid(), "maps")));
            }
        }
    }

    @Test
    void firstRunsAtOnceMakeOneSetOfCachesAndNeitherDamageNorDeletionFailsAJob() throws IOException {
        List<Running> jobs = Stream.generate(() -> hello("-n 4").start())
                .limit(Effort.of(3, 8))
                .toList();
        try {
            jobs.forEach(job -> assertHello(job.await()));
        } finally {
            jobs.forEach(Running::close);
        }
        assertThat(caches()).hasSize(2);
        assertCachesAreAccepted();

        for (Path cache : caches()) {
            cache.toFile().setWritable(true);
            try (RandomAccessFile file = new RandomAccessFile(cache.toFile(), "rw")) {
                file.seek(8192);
                file.write(new byte[(int) file.length() / 2]);
            }
        }
        assertHello(hello("-n 4").run());
        assertCachesAreAccepted();

        assertHello(helloWithCachesDeletedDuringItsStart());
    }

    /** The launcher waits at a pipe for its host file: it has found the caches, and no PE has started. */
    private Outcome helloWithCachesDeletedDuringItsStart() {
        Command.of("mkfifo", "hosts").in(folder).run().assertHealthy();
        try (Running job = hello("--hostfile " + folder.resolve("hosts")).start()) {
            Command.bash("exec >hosts && rm -r jshmem/aot && echo localhost slots=4")
                    .in(folder)
                    .run()
                    .assertHealthy();
            return job.await();
        }
    }

    @Test
    void optionsThatRuleOutTheCacheCauseNoWarning() {
        assertHello(job("-n 4 -J-XX:+UseZGC -J--add-opens=java.base/java.lang=ALL-UNNAMED", Programs.Hello.class)
                .run());
    }

    @Test
    void aJvmsWarningsStayOffStandardOutput() {
        Outcome outcome = job("-n 1 -J-XX:+UseG1GC -J-XX:NewSize=32m -J-XX:MaxNewSize=16m", Programs.Hello.class)
                .run();

        assertThat(outcome.assertStatus(0).lines()).containsExactly("hello 0 of 1");
        assertThat(outcome.err()).contains("[warning]");
    }

    @Test
    void cachesCanBeTurnedOff() {
        assertHello(hello("-n 4").env("JSHMEM_AOT", "off").run());

        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void aJobNeedsNoWritableFolder() {
        assertHello(hello("-n 4")
                .env("XDG_CACHE_HOME", READ_ONLY)
                .env("TMPDIR", READ_ONLY)
                .in(READ_ONLY)
                .run());
    }

    @Test
    void bindingWithoutAWritableFolderSaysWhatToDo() {
        Outcome outcome = job("--bind-to core", Programs.Hello.class)
                .env("TMPDIR", READ_ONLY)
                .in(READ_ONLY)
                .run();

        assertThat(outcome.assertStatus(1).err())
                .contains(READ_ONLY.toString(), "writable", "TMPDIR")
                .hasLineCount(1);
    }

    /** The JVM reads this variable last, so it overrules the launcher. */
    private static Outcome withHeapFile(Path file) {
        return job(Programs.Hello.class)
                .env("_JAVA_OPTIONS", "-D" + JobFile.PATH_PROPERTY + "=" + file)
                .run()
                .assertStatus(1);
    }

    @Test
    void aHeapFileThatPesCannotOpenGetsOneMessage() {
        Path forbidden = folder; // Not even root can open a folder for writing.

        assertThat(withHeapFile(forbidden).err())
                .containsOnlyOnce("cannot open")
                .contains(forbidden.toString())
                .doesNotContain("\tat ");
    }

    @Test
    void aLauncherOfAnotherLayoutIsNamedBesideTheLibrary() throws IOException {
        byte[] release = "9.9.9".getBytes(StandardCharsets.US_ASCII);
        ByteBuffer header = ByteBuffer.allocate(1 << 20).order(ByteOrder.nativeOrder());
        header.putLong(0x4d454d48534aL).putLong(999).putInt(2).putInt(release.length);
        Path file = Files.write(folder.resolve("heap"), header.put(release).array());

        assertThat(withHeapFile(file).err())
                .containsOnlyOnce("JShmem 9.9.9 with heap layout 999")
                .contains("JShmem " + Version.RELEASE + " with heap layout " + Version.LAYOUT);
    }

    @Test
    void anOldJavaIsPassedOverOrElseNamed() throws IOException {
        Path old = folder.resolve("old");
        write(old.resolve("release"), "JAVA_VERSION=\"17.0.2\"\n");
        write(old.resolve("bin/java"), "#!/bin/sh\nexit 99\n").toFile().setExecutable(true);
        Path installed = Files.createDirectory(folder.resolve("jdks"));
        Command command = Command.shmemrun("--version")
                .env("JAVA_HOME", old)
                .env("PATH", old.resolve("bin") + ":" + System.getenv("PATH"))
                .env("XDG_CACHE_HOME", folder)
                .env("JSHMEM_JDK_DIRS", installed);

        assertThat(command.run().assertStatus(1).err())
                .contains("JDK 25", old + " is Java 17.0.2", "JAVA_HOME")
                .hasLineCount(1);

        Path link = Files.createSymbolicLink(installed.resolve("new"), Path.of(System.getProperty("java.home")));
        assertThat(command.run().assertHealthy().out()).contains(Version.RELEASE);
        Files.delete(link);
    }
}
