package org.jshmem.tests.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jshmem.tests.support.Command;
import org.jshmem.tests.support.Effort;
import org.jshmem.tests.support.Outcome;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Two NFS clients that write to one page undo each other's bytes. So no page of a file may have two writers. */
class NfsTest {
    private static final long STRIPE_BYTES = 2 << 20;

    /** As strace shows a write to a draft: the draft, the bytes and the place. */
    private static final Pattern WRITE = Pattern.compile("pwrite64\\(\\d+<([^>]*\\.tmp)>, \"\"\\.*, (\\d+), (\\d+)");

    @TempDir
    Path folder;

    @Test
    void everyStripeOfAFileIsWrittenOnceWholeAndAligned() throws IOException {
        assumeTrue(Command.bash("strace -o /dev/null true").run().status() == 0, "strace is missing, or may not trace");
        Path trace = folder.resolve("trace");

        Outcome job = Programs.job(3, Programs.SaveAndLoad.class, folder)
                .under("strace", "--seccomp-bpf", "-f", "-y", "-s0", "-e", "trace=pwrite64", "-o", trace.toString())
                .run();

        assertThat(job.assertHealthy().lines()).hasSize(3).containsOnly("8 saves were right");
        Set<String> stripes = new HashSet<>();
        long written = 0;
        for (MatchResult write :
                WRITE.matcher(Files.readString(trace)).results().toList()) {
            long bytes = Long.parseLong(write.group(2));
            long start = Long.parseLong(write.group(3));
            assertThat(start % STRIPE_BYTES).as(write.group()).isZero();
            assertThat(bytes).as(write.group()).isLessThanOrEqualTo(STRIPE_BYTES);
            assertThat(stripes.add(write.group(1) + " " + start))
                    .as("only one " + write.group())
                    .isTrue();
            written += bytes;
        }
        long saved = 0;
        for (String name : List.of("1000", "63", "300001", "700003")) {
            saved += 2 * Files.size(folder.resolve(name + ".npy"));
        }
        assertThat(written).as("the bytes that the trace shows").isEqualTo(saved);
    }

    /** The guest first shows with dd that its kernel has the fault, so that this test could fail. */
    @Test
    void twoRealClientsSaveAndLoad() {
        assumeTrue(Effort.FULL, "only in a full run");
        String join = "JSHMEM_JOIN=nfs:$CLIENT:2 \"$@\"";

        Outcome guest = Command.of(
                        Command.ROOT.resolve("scripts/nfs-guest"),
                        List.of("sh", "-c", join, "sh"),
                        List.of(
                                Command.JAVA,
                                "-XX:TieredStopAtLevel=1",
                                "--enable-native-access=ALL-UNNAMED",
                                "-cp",
                                Programs.classPath()),
                        List.of(Programs.SaveAndLoad.class.getName(), "/mnt"))
                .env("XDG_CACHE_HOME", System.getenv("XDG_CACHE_HOME")) // The kernel is in the user's own cache.
                .limit(Duration.ofMinutes(10))
                .run();

        assumeTrue(guest.status() != 77, guest.err());
        assertThat(guest.assertStatus(0).out())
                .contains("two writers of one page lose bytes")
                .contains("client 0: 8 saves were right", "client 1: 8 saves were right");
    }
}
