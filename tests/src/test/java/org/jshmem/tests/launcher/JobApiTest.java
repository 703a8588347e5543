package org.jshmem.tests.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.jshmem.Shmem;
import org.jshmem.launcher.Job;
import org.jshmem.launcher.JobBuilder;
import org.jshmem.launcher.JobResult;
import org.jshmem.launcher.LaunchException;
import org.jshmem.launcher.Program;
import org.jshmem.tests.support.Effort;
import org.jshmem.tests.support.Timeouts;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JobApiTest {
    private final ByteArrayOutputStream output = new ByteArrayOutputStream();

    private JobBuilder builder(Class<?> program) {
        return Job.builder(Program.mainClass(Jobs.CLASSES.toString(), program.getName()))
                .pes(2)
                .output(output)
                .error(output);
    }

    @Test
    void aJobOutlivesTheThreadThatStartedIt() throws IOException, InterruptedException {
        AtomicReference<Job> started = new AtomicReference<>();
        Thread starter = Thread.ofPlatform().start(() -> {
            started.set(builder(Programs.Straggler.class).input(Redirect.PIPE).start());
            while (Jobs.count(output.toString(UTF_8), "ready") < 2
                    && started.get().result().isEmpty()) {
                LockSupport.parkNanos(10_000_000);
            }
        });
        starter.join();

        try (Job job = started.get()) {
            assertThat(job.waitFor(Duration.ofSeconds(Effort.of(1, 4)))).isEmpty();
            job.input().write('\n');
            job.input().flush();

            assertThat(job.waitFor()).isEqualTo(new JobResult(0, ""));
        }
    }

    @Test
    void aRunningJobIsNotTouchedByLaterCallsOnItsBuilder(@TempDir Path folder)
            throws IOException, InterruptedException {
        JobBuilder builder =
                builder(Programs.Straggler.class).input(Redirect.PIPE).profile(folder);

        try (Job job = builder.start()) {
            builder.arguments("meant-for-the-next-job");
            job.input().write('\n');
            job.input().flush();
            assertThat(job.waitFor().status()).isZero();
        }

        assertThat(folder.resolve("profile.json")).content().doesNotContain("meant-for-the-next-job");
    }

    @Test
    void jobsInOneJvmEndIndependentlyAndGiveBackTheirFiles(@TempDir Path folder)
            throws IOException, InterruptedException {
        Job endless = builder(Programs.Straggler.class).shmDir(folder).start();
        try (endless;
                Job failing = builder(ExitTest.Halter.class).shmDir(folder).start()) {
            assertThat(failing.waitFor().status()).isEqualTo(3);
            assertThat(failing.waitFor().report()).contains("exited with status 3");
            assertThat(endless.result()).isEmpty();
            assertThat(Files.readString(Path.of("/proc/self/maps"))).contains(folder.toString());
        }

        assertThat(endless.result()).contains(new JobResult(143, ""));
        assertThat(ProcessHandle.of(endless.pid(0))).isEmpty();
        assertThat(Files.readString(Path.of("/proc/self/maps"))).doesNotContain(folder.toString());
    }

    @Test
    void aSinkThatBlocksDoesNotKeepATimeoutFromEndingTheJob() throws InterruptedException {
        assertThat(statusWithBlockedSink(builder(Programs.Straggler.class).timeout(Duration.ofSeconds(1))))
                .isEqualTo(124);
    }

    /** A success whose output is cut short is none. */
    @ParameterizedTest
    @CsvSource({"0, 124", "7, 7"})
    void aGlobalExitGetsPastABlockedSink(String requested, int status) throws InterruptedException {
        JobBuilder builder = builder(Flood.class).pes(1).arguments(requested);

        int given = Timeouts.longEnough(
                seconds -> statusWithBlockedSink(builder.timeout(Duration.ofSeconds(seconds))),
                ended -> ended != 124 || requested.equals("0"));

        assertThat(given).isEqualTo(status);
    }

    static final class Flood {
        void main(String[] args) throws InterruptedException {
            Shmem shmem = Shmem.init();
            Thread.ofPlatform().daemon().start(() -> System.out.println("x\n".repeat(1 << 21)));
            Thread.sleep(300);
            shmem.globalExit(Integer.parseInt(args[0]));
        }
    }

    private static int statusWithBlockedSink(JobBuilder builder) throws InterruptedException {
        CountDownLatch released = new CountDownLatch(1);
        OutputStream stuck = new OutputStream() {
            @Override
            public void write(int value) throws IOException {
                try {
                    released.await();
                } catch (InterruptedException e) {
                    throw new IOException(e);
                }
            }

            @Override
            public void write(byte[] bytes, int from, int count) throws IOException {
                write(0);
            }
        };
        try (Job job = builder.output(stuck).error(stuck).start()) {
            return job.waitFor().status();
        } finally {
            released.countDown();
        }
    }

    @Test
    void wrongValuesAreRefusedBeforeAnyPeStarts() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> builder(Programs.Hello.class).pes(1025))
                .withMessageContaining("1024");
        assertThatThrownBy(() -> Job.builder(Program.jar(Path.of("absent.jar"))).start())
                .isInstanceOf(LaunchException.class)
                .hasMessageContaining("absent.jar");
    }
}
