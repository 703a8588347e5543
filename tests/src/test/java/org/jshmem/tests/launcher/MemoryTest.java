package org.jshmem.tests.launcher;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jshmem.tests.launcher.Jobs.awaitReady;
import static org.jshmem.tests.launcher.Jobs.job;
import static org.jshmem.tests.launcher.Jobs.onMadeUpMachine;
import static org.jshmem.tests.launcher.Jobs.words;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jshmem.ByteArray;
import org.jshmem.LongArray;
import org.jshmem.Op;
import org.jshmem.OutOfSymmetricMemoryException;
import org.jshmem.Shmem;
import org.jshmem.heap.linux.Machine;
import org.jshmem.tests.support.Command;
import org.jshmem.tests.support.Effort;
import org.jshmem.tests.support.Outcome;
import org.jshmem.tests.support.Running;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Every limit on memory gives an exception that names it, on all PEs, and the job goes on. */
class MemoryTest {
    private static final long MIB = 1 << 20;
    private static final long GIB = 1 << 30;

    @TempDir
    Path folder;

    /** Allocates, fills and frees each size in turn, and prints a line for each. */
    static final class Allocate {
        void main(String[] sizes) {
            try (Shmem shmem = Shmem.init()) {
                for (String size : sizes) {
                    try {
                        ByteArray bytes = size.equals("most")
                                ? shmem.allocLongs(Long.MAX_VALUE).asBytes()
                                : shmem.allocBytes(Long.parseLong(size));
                        bytes.fill((byte) 1);
                        bytes.free();
                        System.out.println("got " + size);
                    } catch (OutOfSymmetricMemoryException e) {
                        System.out.println(
                                "refused " + size + ": " + e.getMessage().replace('\n', ' '));
                    }
                }
            }
        }
    }

    private static List<String> linesOf(Outcome outcome, String start) {
        return outcome.assertHealthy().lines().stream()
                .filter(line -> line.startsWith(start))
                .toList();
    }

    /** Gives the command a file system of its own on that folder, where the kernel lets a user mount one. */
    static Command withTmpfs(String size, Object folder, Command command) {
        String mount = "mount -t tmpfs -o size=" + size + " tmpfs '" + folder + "'";
        assumeTrue(
                Command.bash("unshare -rm sh -c \"$1\"", mount).run().status() == 0,
                "this machine lets no user mount a tmpfs");
        return command.under("unshare", "-rm", "sh", "-c", mount + " && exec \"$@\"", "sh");
    }

    @Test
    void aTinyDevShmDoesNotLimitTheHeap() {
        Outcome outcome =
                withTmpfs("64m", "/dev/shm", job(Allocate.class, 256 * MIB)).run();

        assertThat(linesOf(outcome, "got")).hasSize(4);
    }

    @Test
    void aMemfdStandsInForAMissingDevShm() throws IOException {
        Outcome outcome = onMadeUpMachine(folder, 8 * GIB, "-n 2 --verbose", Allocate.class, 256 * MIB)
                .run()
                .assertStatus(0);

        assertThat(outcome.err()).contains("in a memfd").doesNotContain("WARNING");
        assertThat(outcome.lines()).containsExactly("got 268435456", "got 268435456");
    }

    @Test
    void aSmallFolderThatWasAskedForIsNamedAsTheLimit() {
        Outcome outcome = withTmpfs("64m", folder, job("-n 4 --shm-dir " + folder, Allocate.class, 256 * MIB, MIB))
                .run();

        assertThat(linesOf(outcome, "refused"))
                .hasSize(4)
                .allSatisfy(line -> assertThat(line).contains(folder.toString(), "256 MiB"));
        assertThat(linesOf(outcome, "got")).hasSize(4);
    }

    @Test
    void theCapIsNamedAndAllOfItCanBeUsed() {
        Outcome outcome = job("-n 4 --heap 16M", Allocate.class, 32 * MIB, "most", 16 * MIB)
                .run();

        assertThat(linesOf(outcome, "refused"))
                .hasSize(8)
                .allSatisfy(line -> assertThat(line).contains("16 MiB", "--heap"));
        assertThat(linesOf(outcome, "got " + 16 * MIB)).hasSize(4);
    }

    @ParameterizedTest
    @CsvSource({"1.5G, 1610612736", "64m, 67108864", "1048576, 1048576"})
    void sizesAreInPowersOf1024(String size, long bytes) {
        for (Command command : List.of(
                job("-n 1 --heap " + size, Allocate.class, bytes + 1).env("SHMEM_SYMMETRIC_SIZE", "1"),
                job("-n 1", Allocate.class, bytes + 1).env("SHMEM_SYMMETRIC_SIZE", size))) {
            assertThat(linesOf(command.run(), "refused"))
                    .singleElement()
                    .asString()
                    .contains(bytes + " bytes");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"lots", "-1"})
    void whatIsNoSizeStartsNoPe(String size) {
        for (Command command : List.of(
                job("--heap " + size, Programs.Hello.class),
                job("-x SHMEM_SYMMETRIC_SIZE=" + size, Programs.Hello.class),
                job(Programs.Hello.class).env("SHMEM_SYMMETRIC_SIZE", size))) {
            Outcome outcome = command.run().assertStatus(2);

            assertThat(outcome.err()).contains("'" + size + "'").hasLineCount(1);
            assertThat(outcome.out()).isEmpty();
        }
    }

    @Test
    void arraysReachBeyondTwoGibibytes() {
        assumeTrue(Machine.current().totalBytes() > 10 * GIB, "this test needs 10 GiB of memory");

        job("-n 2", Huge.class, Effort.of(2, 3) * GIB + MIB).run().assertHealthy();
    }

    static final class Huge {
        void main(String[] args) {
            try (Shmem shmem = Shmem.init()) {
                long far = (1L << 31) + 5;
                ByteArray bytes = shmem.allocBytes(Long.parseLong(args[0]));
                if (shmem.myPe() == 0) {
                    bytes.on(1).put(far, (byte) 9);
                    Programs.check(bytes.on(1).get(far) == 9, "the far byte arrived");
                    Programs.check(bytes.on(1).get(5) == 0, "the near byte is untouched");
                    bytes.set(far, (byte) 4);
                    bytes.set(bytes.length() - 1, (byte) 6);
                    bytes.on(1).put(0, bytes);
                }
                shmem.barrierAll();
                Programs.check(bytes.get(far) == 4 && bytes.get(bytes.length() - 1) == 6, "the whole copy arrived");
            }
        }
    }

    @Test
    void aCgroupLimitIsNamedAndNobodyIsKilled() throws IOException {
        Outcome outcome =
                onMadeUpMachine(folder, GIB, "-n 4", Allocate.class, 512 * MIB).run();

        assertThat(linesOf(outcome, "refused"))
                .hasSize(4)
                .allSatisfy(line -> assertThat(line).contains("cgroup", "1 GiB"));
    }

    @Test
    void killedJobsDoNotHarmAnotherJob() throws IOException {
        try (Running survivor = job("-n 2", Counter.class).interactive().start()) {
            awaitReady(survivor, 2);
            for (int i = 0; i < Effort.of(2, 20); i++) {
                try (Running victim = job("-n 2", Holder.class).start()) {
                    awaitReady(victim, 2);
                    victim.signal("KILL", i % 2 == 0 ? victim.pid() : Jobs.pidOf(victim, 1));
                    victim.await(Running.PROMPTLY).assertStatus(137);
                }
            }
            survivor.type("stop\n");

            assertThat(survivor.await().assertHealthy().lines()).contains("right");
        }
    }

    @Test
    void aKilledJobsMemoryComesBack() {
        String script = """
                used() { df --output=used -k "$folder" | tail -1; }
                folder=$1; shift
                "$SHMEMRUN" -n 2 --shm-dir "$folder" "$@" >/dev/null &
                until (($(used) >= 262144)); do sleep 0.05; done
                kill -KILL $!
                until (($(used) == 0)); do sleep 0.05; done
                ls -A "$folder"
                """;

        Outcome outcome = withTmpfs("1g", folder, Command.bash(script, folder, words(Holder.class)))
                .run();

        assertThat(outcome.assertStatus(0).out()).isEmpty();
    }

    static final class Holder {
        void main() {
            Shmem shmem = Shmem.init();
            shmem.allocBytes(128 * MIB).fill((byte) -1);
            Programs.ready(shmem);
            Programs.sleepForEver();
        }
    }

    /** Counts on PE 0 until it has input. */
    static final class Counter {
        void main() throws IOException, InterruptedException {
            try (Shmem shmem = Shmem.init()) {
                LongArray count = shmem.allocLongs(1);
                Programs.ready(shmem);
                long rounds = 0;
                do {
                    count.on(0).atomicAdd(0, shmem.myPe() + 1L);
                    rounds++;
                    Thread.sleep(5);
                } while (!shmem.world().reduce(Op.OR, shmem.myPe() == 0 && System.in.available() > 0));
                System.out.println(count.on(0).get(0) == 3 * rounds ? "right" : "wrong");
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"-v, 16777216", "-f, 1048576"})
    void theMappingShrinksToFitAProcessLimit(String limit, long kibibytes) {
        Outcome outcome = Command.bash(
                        "ulimit $1 $2 && exec \"$SHMEMRUN\" -n 4 \"${@:3}\"",
                        limit,
                        kibibytes,
                        words(Allocate.class),
                        MIB,
                        kibibytes * 1024 / 4)
                .run();

        assertThat(linesOf(outcome, "got")).hasSize(4);
        assertThat(linesOf(outcome, "refused"))
                .hasSize(4)
                .allSatisfy(line -> assertThat(line).contains("ulimit " + limit));
    }
}
