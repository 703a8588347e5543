package org.jshmem.bench.messages;

import static org.jshmem.bench.harness.Workload.check;

import io.aeron.Aeron;
import io.aeron.ExclusivePublication;
import io.aeron.Image;
import io.aeron.Publication;
import io.aeron.Subscription;
import io.aeron.driver.MediaDriver;
import io.aeron.driver.ThreadingMode;
import io.aeron.logbuffer.BufferClaim;
import io.aeron.logbuffer.FragmentHandler;
import java.util.concurrent.TimeUnit;
import org.agrona.DirectBuffer;
import org.agrona.MutableDirectBuffer;
import org.jshmem.Op;
import org.jshmem.bench.harness.Pe;
import org.jshmem.bench.harness.Workload;
import org.jspecify.annotations.Nullable;

/**
 * {@link Traffic} through Aeron's IPC, with exclusive publications, claims and images. The media driver has no thread
 * to compete with the PEs: PE 0 runs it whenever that PE is held up.
 */
public final class AeronTraffic extends Traffic {
    private static final String CHANNEL = "aeron:ipc?term-length=" + System.getProperty("term", "1m");
    private static final int FRAGMENTS_PER_POLL = 256;

    /** PE 1 may be held up by a limit that only the driver moves. */
    private static final int IDLE_POLLS_PER_DRIVER_RUN = 4096;

    /** The driver and the clients stand still while other workloads have their turn. */
    private static final long PATIENCE_SECONDS = 3600;

    private final @Nullable MediaDriver driver;
    private final Aeron aeron;
    private final ExclusivePublication out;
    private final Image in;
    private final BufferClaim claim = new BufferClaim();
    private final FragmentHandler handler;

    private AeronTraffic(Pe pe, boolean small) {
        super(pe);
        driver = pe.me == 0 ? launchDriver() : null;
        String folder = pe.shmem.world().broadcast(driver == null ? "" : driver.aeronDirectoryName(), 0);
        aeron = Aeron.connect(new Aeron.Context()
                .aeronDirectoryName(folder)
                .driverTimeoutMs(TimeUnit.SECONDS.toMillis(PATIENCE_SECONDS))
                .useConductorAgentInvoker(true)
                .preTouchMappedMemory(true));
        // A stream has its sender's number, from 1. PEs beyond the first two subscribe to their own, and stay idle.
        long publicationId = aeron.asyncAddExclusivePublication(CHANNEL, 1 + pe.me);
        long subscriptionId = aeron.asyncAddSubscription(CHANNEL, 1 + (pe.me < 2 ? 1 - pe.me : pe.me));
        ExclusivePublication publication;
        Subscription subscription;
        do {
            runDriver();
            aeron.conductorAgentInvoker().invoke();
            publication = aeron.getExclusivePublication(publicationId);
            subscription = aeron.getSubscription(subscriptionId);
        } while (pe.shmem
                .world()
                .reduce(Op.OR, publication == null || subscription == null || subscription.hasNoImages()));
        out = publication;
        in = subscription.imageAtIndex(0);
        handler = small ? (buffer, at, _, _) -> readSmall(buffer, at) : (buffer, at, _, _) -> readLarge(buffer, at);
        pe.atEnd(this::close);
    }

    public static Workload roundTrip(Pe pe) {
        AeronTraffic traffic = new AeronTraffic(pe, true);
        return traffic.between(traffic::ping, traffic::pong, true);
    }

    public static Workload smallRate(Pe pe) {
        AeronTraffic traffic = new AeronTraffic(pe, true);
        return traffic.between(traffic::streamSmall, traffic::consume, false);
    }

    public static Workload largeRate(Pe pe) {
        AeronTraffic traffic = new AeronTraffic(pe, false);
        return traffic.between(traffic::streamLarge, traffic::consume, false);
    }

    private static MediaDriver launchDriver() {
        long patience = TimeUnit.SECONDS.toNanos(PATIENCE_SECONDS);
        return MediaDriver.launchEmbedded(new MediaDriver.Context()
                .threadingMode(ThreadingMode.INVOKER)
                .resolverName("localhost")
                .termBufferSparseFile(false)
                .clientLivenessTimeoutNs(patience)
                .publicationUnblockTimeoutNs(2 * patience)
                .dirDeleteOnShutdown(true));
    }

    private void close() {
        aeron.close();
        pe.shmem.barrierAll();
        if (driver != null) {
            driver.close();
        }
    }

    private void ping(long first, int n) {
        for (long i = first; i < first + n; i++) {
            sendSmall(i);
            pollUntil(i + 1);
        }
    }

    private void pong(long first, int n) {
        for (long i = first; i < first + n; i++) {
            pollUntil(i + 1);
            sendSmall(i);
        }
    }

    private void streamSmall(long first, int n) {
        for (int i = 0; i < n; i++) {
            sendSmall(first + i);
        }
    }

    private void streamLarge(long first, int n) {
        for (int i = 0; i < n; i++) {
            claim(LARGE_BYTES);
            claim.buffer().putBytes(claim.offset(), numberedLarge(first + i));
            claim.commit();
        }
    }

    private void consume(long first, int n) {
        pollUntil(first + n);
    }

    private void pollUntil(long count) {
        for (int idle = 0; received < count; ) {
            if (in.poll(handler, FRAGMENTS_PER_POLL) == 0) {
                idle();
                if (++idle % IDLE_POLLS_PER_DRIVER_RUN == 0) {
                    runDriver();
                }
            }
        }
    }

    private void sendSmall(long i) {
        claim(SMALL_BYTES);
        MutableDirectBuffer buffer = claim.buffer();
        int at = claim.offset();
        buffer.putLong(at, i);
        buffer.putLong(at + 8, i + 1);
        buffer.putLong(at + 16, i + 2);
        buffer.putLong(at + 24, i + 3);
        claim.commit();
    }

    private void claim(int bytes) {
        for (long result; (result = out.tryClaim(bytes, claim)) < 0; ) {
            check(result != Publication.CLOSED && result != Publication.MAX_POSITION_EXCEEDED);
            runDriver();
            idle();
        }
    }

    private void runDriver() {
        if (driver != null) {
            driver.sharedAgentInvoker().invoke();
        }
    }

    private void readSmall(DirectBuffer buffer, int at) {
        checkSmall(buffer.getLong(at), buffer.getLong(at + 8), buffer.getLong(at + 16), buffer.getLong(at + 24));
    }

    private void readLarge(DirectBuffer buffer, int at) {
        buffer.getBytes(at, large);
        checkLarge();
    }
}
