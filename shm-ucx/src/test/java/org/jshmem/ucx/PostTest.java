package org.jshmem.ucx;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.jshmem.ucx.InProcessHosts.endpointOf;
import static org.jshmem.ucx.InProcessHosts.offset;
import static org.jshmem.ucx.InProcessHosts.until;

import java.lang.foreign.MemorySegment;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.jshmem.ShmemException;
import org.jshmem.atomics.Action;
import org.jshmem.atomics.LongAccess;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The transport's writes that never wait for a link. */
@Timeout(value = 30, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class PostTest {
    private final InProcessHosts hosts = new InProcessHosts();
    private final UcxTransport transport = hosts.transport;

    @AfterEach
    void stopTheAgents() {
        hosts.close();
    }

    @ParameterizedTest(name = "seed {0}")
    @ValueSource(ints = {1, 2})
    void postsToAHostThatTakesNothingReturnAndKeepTheirOrderBeforeALaterPut(int seed) {
        Random random = new Random(seed);
        hosts.worker.delays = new Random(seed)::nextBoolean;
        byte[] model = new byte[1 << 16];
        for (int round = 0; round < 3; round++) {
            hosts.worker.stalled.add(endpointOf(1));
            for (int step = 0; step < 500; step++) {
                byte[] data = new byte[1 + random.nextInt(8192)];
                random.nextBytes(data);
                int at = random.nextInt(model.length - data.length);
                System.arraycopy(data, 0, model, at, data.length);
                transport.post(1, offset(1, 1) + at, data, 0, data.length);
                transport.post(1, Action.ADD, offset(1, 0), 1);
            }
            hosts.worker.stalled.clear();
            int bulk = Protocol.LEAST_BULK_BYTES;
            transport.put(1, offset(1, 1), hosts.files.getFirst(), offset(0, 0), bulk);
            MemorySegment.ofArray(model).asSlice(0, bulk).fill((byte) 0);
        }
        transport.quiet();

        assertThat(hosts.word(1, 0)).isEqualTo(1500);
        assertThat(hosts.files.get(1).asSlice(offset(1, 1), model.length).toArray(JAVA_BYTE))
                .isEqualTo(model);
    }

    @Test
    void queuedPostsArriveThoughThePeCallsNothingMore() {
        hosts.worker.stalled.add(endpointOf(1));
        for (int i = 0; i < 100_000; i++) {
            transport.post(1, Action.ADD, offset(1, 0), 1);
        }
        assertThat(hosts.word(1, 0)).isZero();

        hosts.worker.stalled.clear();

        until(() -> hosts.block.settled() == hosts.block.issued());
        assertThat(hosts.word(1, 0)).isEqualTo(100_000);
    }

    @Test
    void aPostBehindAllTheResultsThatAnAgentMayOweIsConfirmedAndDisplacesNone() throws InterruptedException {
        hosts.worker.stalled.add(endpointOf(1));
        long[] results = new long[Results.MOST_RESULTS - 1]; // The flusher may ask for one more.
        MemorySegment buffer = MemorySegment.ofArray(results);
        for (int i = 0; i < results.length; i++) {
            transport.fetchInto(1, LongAccess.INSTANCE, Action.ADD, offset(1, 0), 1, 0, buffer, 8L * i);
        }
        Thread[] waiting = new Thread[3];
        for (int i = 0; i < waiting.length; i++) {
            transport.post(1, Action.ADD, offset(1, 1), 1);
            Thread thread = Thread.ofPlatform().daemon().start(transport::quiet);
            until(() -> hosts.waits.containsKey(thread));
            waiting[i] = thread;
        }

        hosts.worker.stalled.clear();
        for (Thread thread : waiting) {
            thread.join();
        }

        assertThat(results).isEqualTo(LongStream.range(0, results.length).toArray());
        assertThat(hosts.word(1, 1)).isEqualTo(waiting.length);
    }

    @Test
    void theQueueOfPostsMakesNoRoomForAThreadThatKeepsUpdating() throws InterruptedException {
        hosts.worker.stalled.add(endpointOf(1));
        int fullBatch = Protocol.BATCH_BYTES / Protocol.RECORD_BYTES;
        AtomicInteger made = new AtomicInteger();
        Thread updater = Thread.ofPlatform().daemon().start(() -> {
            for (; made.get() < 10 * fullBatch; made.incrementAndGet()) {
                transport.update(1, LongAccess.INSTANCE, Action.ADD, offset(1, 0), 1);
            }
        });
        until(() -> hosts.waits.containsKey(updater));
        int before = made.get();

        for (int i = 0; i < 20; i++) {
            transport.post(1, Action.ADD, offset(1, 1), 1);
            Thread.sleep(5); // Time for the updater to take any room.
        }

        assertThat(made).hasValue(before);
        hosts.worker.stalled.clear();
        updater.join();
        transport.quiet();
        assertThat(hosts.word(1, 0)).isEqualTo(10L * fullBatch);
        assertThat(hosts.word(1, 1)).isEqualTo(20);
    }

    @Test
    void aPostOnALostConnectionThrows() {
        hosts.worker.sendFailure = new Worker.SendException("Connection reset", true);
        transport.post(1, Action.ADD, offset(1, 0), 1);
        transport.flush();

        assertThatThrownBy(() -> transport.post(1, Action.ADD, offset(1, 0), 1))
                .isInstanceOf(ShmemException.class)
                .hasMessageContaining("host b: Connection reset");
    }
}
