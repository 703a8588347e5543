package org.jshmem.launcher.hosts;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import org.jshmem.launcher.output.Relay;
import org.jshmem.launcher.pe.RelayedInput;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A PE's streams between two launchers: a stream that has not truly ended never seems to have. */
@Timeout(30)
class PeStreamsTest {
    private static final int INPUT = Channel.stream(0, 0);

    private final Channel ofJob;
    private final Channel ofHost;
    private final BlockingQueue<HostMessage> toJob = new LinkedBlockingQueue<>();
    private final CompletableFuture<String> jobFailure = new CompletableFuture<>();
    private final Pipe toPe = Pipe.open();
    private final InputStream standardInput = Channels.newInputStream(toPe.source());
    private final Path ending;

    PeStreamsTest(@TempDir Path folder) throws IOException {
        Pipe there = Pipe.open();
        Pipe back = Pipe.open();
        ofJob = new Channel(Channels.newOutputStream(there.sink()));
        ofHost = new Channel(Channels.newOutputStream(back.sink()));
        Thread.ofPlatform().daemon().start(() -> ofHost.read(Channels.newInputStream(there.source()), _ -> {}));
        Thread.ofPlatform().daemon().start(() -> ofJob.read(Channels.newInputStream(back.source()), toJob::add));
        ending = Files.createFile(folder.resolve("ending"));
    }

    @AfterEach
    void closeChannels() {
        ofJob.close();
        ofHost.close();
    }

    @Test
    void aNonBlockingInputThatIsEmptyForAWhileArrivesWhole() throws IOException {
        Pipe input = Pipe.open();
        input.source().configureBlocking(false);
        InputPump.send(input.source(), ofJob.outlet(INPUT), jobFailure::complete);
        deliver();

        for (String part : new String[] {"12345", "67890"}) {
            input.sink().write(ByteBuffer.wrap(part.getBytes(UTF_8)));
            assertThat(standardInput.readNBytes(5)).asString(UTF_8).isEqualTo(part);
        }
        input.sink().close();

        assertThat(standardInput.read()).isEqualTo(-1);
        assertThat(ending).hasContent(RelayedInput.ENDED);
    }

    @Test
    void anInputThatCannotBeReadAtAllFailsOnlyTheReader() throws IOException {
        InputPump.send(Channels.newChannel(new Broken()), ofJob.outlet(INPUT), jobFailure::complete);
        deliver();

        assertThat(standardInput.read()).isEqualTo(-1);
        assertThat(ending).hasContent("Input/output error");
        assertThat(jobFailure).isNotDone();
    }

    @Test
    void anInputThatFailsHalfwayFailsTheJobAndNeverEnds() throws IOException, InterruptedException {
        InputStream input = new SequenceInputStream(new ByteArrayInputStream(new byte[5]), new Broken());
        InputPump.send(Channels.newChannel(input), ofJob.outlet(INPUT), jobFailure::complete);
        Thread delivery = deliver();

        assertThat(jobFailure.join()).contains("standard input: Input/output error");
        assertThat(standardInput.readNBytes(5)).hasSize(5);
        ofHost.breakStreams(); // As when the job's launcher has gone.
        delivery.join();

        assertThat(toPe.sink().isOpen()).isTrue();
        assertThat(ending).isEmptyFile();
    }

    @Test
    void aHostReportsOutputThatItHasLost() throws InterruptedException {
        PeOutput output = new PeOutput(ofHost, 0, 1, false);
        FakePe pe = new FakePe(FakePe.job("a"), 0);
        Relay relay = new Relay(0, () -> true, new Broken(), output.sinks.getFirst());
        relay.start();
        relay.join();
        pe.exit();

        output.endWhenDrained(pe);

        assertThat(toJob.take())
                .isInstanceOfSatisfying(
                        HostMessage.Refused.class,
                        refused -> assertThat(refused.reason()).contains("Input/output error"));
        assertThat(ofJob.inlet(Channel.stream(0, 1)).isOpen()).isTrue();
    }

    private Thread deliver() {
        OutputStream pipe = Channels.newOutputStream(toPe.sink());
        return InputPump.deliver(ofHost.inlet(INPUT), pipe, ending);
    }

    @SuppressWarnings("InputStreamSlowMultibyteRead")
    private static final class Broken extends InputStream {
        @Override
        public int read() throws IOException {
            throw new IOException("Input/output error");
        }
    }
}
