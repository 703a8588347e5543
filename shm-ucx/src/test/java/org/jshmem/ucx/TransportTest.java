package org.jshmem.ucx;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.jshmem.ucx.InProcessHosts.endpointOf;
import static org.jshmem.ucx.InProcessHosts.offset;
import static org.jshmem.ucx.InProcessHosts.until;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jshmem.ShmemException;
import org.jshmem.atomics.Action;
import org.jshmem.atomics.LongAccess;
import org.jshmem.heap.job.JobControl;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** PE 0's transport and the agents of two other hosts, joined without UCX. */
@Timeout(value = 30, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class TransportTest {
    private final InProcessHosts hosts = new InProcessHosts();
    private final UcxTransport transport = hosts.transport;
    private final MemorySegment ownFile = hosts.files.getFirst();

    @AfterEach
    void stopTheAgents() {
        hosts.close();
    }

    /** The sizes lie on both sides of every limit of a record, a batch and a bulk message. */
    @ParameterizedTest(name = "seed {0}")
    @ValueSource(ints = {1, 2})
    void putsAndGetsOfAnySizeKeepTheirOrderOnALinkThatOftenDelays(int seed) {
        Random random = new Random(seed);
        Random delays = new Random(seed);
        hosts.worker.delays = delays::nextBoolean;
        hosts.agentWorkers.get(1).delays = delays::nextBoolean;
        int[] sizes = {1, 8, Protocol.LEAST_BULK_BYTES, Connection.MOST_INLINE_BYTES, Protocol.BULK_BYTES, 600_000};
        byte[] model = new byte[1 << 20];
        for (int step = 0; step < 150; step++) {
            byte[] data = new byte[sizes[random.nextInt(sizes.length)] + random.nextInt(3) - 1];
            int at = random.nextInt(model.length - data.length);
            if (random.nextInt(3) == 0) {
                transport.get(1, offset(1, 0) + at, MemorySegment.ofArray(data), 0, data.length);
                transport.awaitResults();
                assertThat(MemorySegment.ofArray(data)
                                .mismatch(MemorySegment.ofArray(model).asSlice(at, data.length)))
                        .isEqualTo(-1);
                continue;
            }
            random.nextBytes(data);
            System.arraycopy(data, 0, model, at, data.length);
            MemorySegment source = ownFile.asSlice(offset(0, 0), data.length).copyFrom(MemorySegment.ofArray(data));
            if (random.nextBoolean()) {
                transport.put(1, offset(1, 0) + at, ownFile, offset(0, 0), data.length);
            } else {
                transport.put(1, offset(1, 0) + at, MemorySegment.ofArray(data), 0, data.length);
            }
            source.fill((byte) 0); // The buffer is free on return.
        }
        transport.quiet();

        assertThat(hosts.files.get(1).asSlice(offset(1, 0), model.length).toArray(JAVA_BYTE))
                .isEqualTo(model);
    }

    @Test
    void threadsOfBothKindsDrawEveryTicketExactlyOnce() {
        hosts.worker.delays = new Random(3)::nextBoolean;
        List<CompletableFuture<List<Long>>> draws = IntStream.range(0, 5)
                .mapToObj(thread -> CompletableFuture.supplyAsync(
                        () -> {
                            List<Long> tickets = new ArrayList<>();
                            for (int i = 0; i < 200; i++) {
                                add(2, 0, 1);
                                tickets.add(transport.fetch(1, LongAccess.INSTANCE, Action.ADD, offset(1, 0), 1, 0));
                            }
                            return tickets;
                        },
                        (thread % 2 == 0 ? Thread.ofVirtual() : Thread.ofPlatform())::start))
                .toList();

        assertThat(draws.stream().flatMap(draw -> draw.join().stream()).sorted())
                .isEqualTo(LongStream.range(0, 1000).boxed().toList());
        transport.quiet();
        assertThat(hosts.word(2, 0)).isEqualTo(1000);
    }

    /** The runs end within a batch, at its very end, and after several batches. */
    @Test
    void quietConfirmsEveryUpdateOfARunOfAnyLength() {
        hosts.worker.delays = new Random(4)::nextBoolean;
        int fullBatch = Protocol.BATCH_BYTES / Protocol.RECORD_BYTES;
        long sum = 0;
        for (int length : new int[] {1, 2, fullBatch - 2, fullBatch - 1, fullBatch, fullBatch + 1, 5 * fullBatch}) {
            for (int i = 0; i < length; i++) {
                add(1, 0, 1);
                if (i == 1) {
                    assertThat(get(1, 0)).isEqualTo(sum + 2);
                }
            }
            transport.quiet();
            sum += length;
            assertThat(hosts.word(1, 0)).isEqualTo(sum);
        }
    }

    @Test
    void moreResultsThanAnAgentMayOweAllReachTheirPlaces() {
        long[] results = new long[10_000];
        MemorySegment buffer = MemorySegment.ofArray(results);
        for (int i = 0; i < results.length; i++) {
            transport.fetchInto(1, LongAccess.INSTANCE, Action.ADD, offset(1, 0), 1, 0, buffer, 8L * i);
        }
        transport.awaitResults();

        assertThat(results).isEqualTo(LongStream.range(0, results.length).toArray());
    }

    @Test
    void aCallArrivesAndIsReportedSettledThoughThePeCallsNothingMore() {
        hosts.worker.stalled.add(endpointOf(1));
        add(1, 0, 5);
        assertThat(hosts.block.hasWritesPending()).isTrue();
        assertThat(hosts.block.settled()).isLessThan(hosts.block.issued());

        hosts.worker.stalled.clear();

        until(() -> hosts.block.settled() == hosts.block.issued());
        assertThat(hosts.word(1, 0)).isEqualTo(5);
        assertThat(hosts.block.hasWritesPending()).isFalse();
    }

    @Test
    void earlierCallsSettleWhileAThreadKeepsTheLinkFull() throws InterruptedException {
        hosts.worker.delays = () -> true;
        AtomicBoolean stop = new AtomicBoolean();
        Thread sender = Thread.ofPlatform().start(() -> {
            while (!stop.get()) {
                transport.put(1, offset(1, 0), ownFile, offset(0, 0), Protocol.LEAST_BULK_BYTES);
                LockSupport.parkNanos(20_000); // This link has no limit of its own.
            }
        });

        until(() -> hosts.block.settled() >= 3);

        stop.set(true);
        sender.join();
    }

    @ParameterizedTest(name = "virtual: {0}")
    @ValueSource(booleans = {false, true})
    void aHostThatTakesNothingHoldsUpOnlyItsOwnCallersWhoAreShownAsWaiting(boolean virtual)
            throws InterruptedException {
        hosts.setWord(2, 0, 42);
        ownFile.asSlice(offset(0, 0), 1 << 20).fill((byte) -1);
        hosts.worker.stalled.add(endpointOf(1));
        Thread.Builder threads = virtual ? Thread.ofVirtual() : Thread.ofPlatform();
        AtomicBoolean keptItsFlag = new AtomicBoolean();
        Thread sender = threads.start(() -> {
            Thread.currentThread().interrupt();
            transport.put(1, offset(1, 0), ownFile, offset(0, 0), 1 << 20);
            keptItsFlag.set(Thread.interrupted());
        });
        until(() -> hosts.waits.containsKey(sender));
        Thread reader = threads.start(() -> get(1, 0));
        until(() -> hosts.waits.containsKey(reader));

        transport.flush();
        assertThat(get(2, 0)).isEqualTo(42);
        assertThat(hosts.waits)
                .containsEntry(sender, "waiting for host b to take more data")
                .containsEntry(reader, "waiting for host b to answer");

        hosts.worker.stalled.clear();
        sender.join();
        reader.join();
        assertThat(hosts.waits).isEmpty();
        assertThat(keptItsFlag).isTrue();
        assertThat(get(1, (1 << 17) - 1)).isEqualTo(-1);
    }

    @Test
    void aBlockingGetWaitsForNoResultThatASlowHostOwesAnotherThread() throws InterruptedException {
        hosts.setWord(2, 0, 42);
        hosts.worker.stalled.add(endpointOf(1));
        Thread reader = Thread.ofPlatform().daemon().start(() -> get(1, 0));
        until(() -> hosts.waits.containsKey(reader));
        long[] result = new long[1];

        transport.get(2, offset(2, 0), MemorySegment.ofArray(result), 0, Long.BYTES);
        transport.awaitResults();

        assertThat(result).containsExactly(42);
        hosts.worker.stalled.clear();
        reader.join();
    }

    @Test
    void aBlockingGetWaitsForNoResultThatItsThreadHasLeftToQuiet() {
        hosts.setWord(1, 0, 41);
        hosts.setWord(2, 0, 42);
        hosts.worker.stalled.add(endpointOf(1));
        long[] results = new long[2];
        transport.get(1, offset(1, 0), MemorySegment.ofArray(results), 0, Long.BYTES);
        transport.leaveResultsToQuiet(1);

        transport.get(2, offset(2, 0), MemorySegment.ofArray(results), Long.BYTES, Long.BYTES);
        transport.awaitResults();

        assertThat(results).containsExactly(0, 42);
        hosts.worker.stalled.clear();
        transport.quiet();
        assertThat(results).containsExactly(41, 42);
    }

    @Test
    void afterTheShutdownHookEveryCallHasTakenEffectWhenItReturns() {
        hosts.worker.delays = () -> true;
        add(1, 0, 1);
        transport.completeAtExit();
        assertThat(hosts.word(1, 0)).isEqualTo(1);

        for (long i = 2; i < 50; i++) {
            add(1, 0, 1);
            assertThat(hosts.word(1, 0)).isEqualTo(i);
            transport.put(2, offset(2, 0), MemorySegment.ofArray(new long[] {i}), 0, Long.BYTES);
            assertThat(hosts.word(2, 0)).isEqualTo(i);
        }
        assertThat(hosts.block.hasWritesPending()).isFalse();
    }

    @Test
    void whenTheJobIsEndingAnExitWaitsForNoHost() {
        hosts.worker.stalled.add(endpointOf(1));
        add(1, 0, 1);
        hosts.job.markEnding();

        transport.completeAtExit();
        add(1, 0, 1);

        assertThat(hosts.block.failure().read()).isEmpty();
    }

    @Test
    void afterAnErrorEveryCallThrowsThoseThatWaitTooAndTheJobFails() {
        hosts.worker.stalled.add(endpointOf(2));
        CompletableFuture<Long> waiting = CompletableFuture.supplyAsync(() -> get(2, 0), Thread.ofPlatform()::start);
        until(() -> !hosts.waits.isEmpty());
        StackOverflowError error = new StackOverflowError();
        hosts.worker.nextError = error;

        assertThatThrownBy(() -> get(1, 0))
                .satisfiesAnyOf(
                        e -> assertThat(e).isSameAs(error), e -> assertThat(e).hasCause(error));

        assertThatThrownBy(waiting::join).hasRootCause(error);
        for (Runnable call : List.<Runnable>of(
                () -> get(1, 0), () -> add(1, 0, 1), transport::quiet, transport::flush, transport::drain)) {
            assertThatThrownBy(call::run)
                    .isInstanceOf(ShmemException.class)
                    .hasMessageContaining("unusable")
                    .hasCause(error);
        }
        assertThat(jobFailure()).contains("StackOverflowError");
    }

    @ParameterizedTest(name = "after a wait: {0}")
    @ValueSource(booleans = {false, true})
    void aSendThatFailsIsNoSuccess(boolean late) {
        if (late) {
            hosts.worker.stalled.add(endpointOf(1));
            add(1, 0, 1);
            transport.flush();
        }
        hosts.worker.sendFailure = new Worker.SendException("Out of memory", false);

        assertThatThrownBy(() -> transport.put(1, offset(1, 0), ownFile, offset(0, 0), Protocol.BULK_BYTES))
                .isInstanceOf(ShmemException.class)
                .hasMessageContaining("host b: Out of memory");
        assertThatThrownBy(transport::quiet).hasMessageContaining("host b");

        hosts.worker.sendFailure = null;
        assertThat(get(2, 0)).isZero();
    }

    @Test
    void aCallThatTheFlusherCannotSendFailsTheJob() {
        hosts.worker.sendFailure = new Worker.SendException("Connection reset", true);

        add(1, 0, 1);

        assertThat(jobFailure()).contains("lost its connection to host b: Connection reset");
    }

    @Test
    void anAgentThatCannotAnswerStopsUnlessThePeHasGone() {
        hosts.agentWorkers.get(1).sendFailure = new Worker.SendException("Connection reset", true);
        hosts.agentWorkers.get(2).sendFailure = new Worker.SendException("Out of memory", false);
        for (int pe = 1; pe <= 2; pe++) {
            transport.get(pe, offset(pe, 0), MemorySegment.ofArray(new long[1]), 0, Long.BYTES);
        }
        transport.flush();
        add(1, 0, 7);

        assertThat(hosts.agentFailures.get(2).join()).hasMessageContaining("cannot send an answer: Out of memory");
        until(() -> hosts.word(1, 0) == 7);
        assertThat(hosts.agentFailures.get(1)).isNotDone();
    }

    @Test
    void aClosedBufferSpoilsNoOtherCallAndIsReportedOnceByQuiet() {
        hosts.setWord(1, 1, 9);
        hosts.worker.stalled.add(endpointOf(1));
        MemorySegment closed;
        try (Arena arena = Arena.ofShared()) {
            closed = arena.allocate(Long.BYTES);
            transport.get(1, offset(1, 0), closed, 0, Long.BYTES);
        }
        hosts.worker.stalled.clear();

        assertThatIllegalStateException().isThrownBy(() -> transport.put(1, offset(1, 1), closed, 0, Long.BYTES));
        transport.put(1, offset(1, 2), ownFile, offset(0, 0), 1 << 20);
        assertThat(get(1, 1)).isEqualTo(9);
        assertThatIllegalStateException().isThrownBy(transport::quiet).withMessageContaining("segment was closed");
        transport.quiet();
    }

    @Test
    void anAgentIgnoresAnotherJobsMessageAndRefusesOneOutOfBounds() {
        Connection other = new Connection(hosts.newWorker(), endpointOf(1), InProcessHosts.TOKEN + 1, 0, "b");
        long record = Protocol.record(Protocol.UPDATE, LongAccess.INSTANCE, Action.PUT, offset(1, 0));
        assertThat(other.tryAdd(record, 1, 0, ownFile, 0, 0)).isNotEqualTo(Connection.NO_ROOM);
        assertThat(other.flush()).isTrue();
        assertThat(get(1, 0)).isZero();

        transport.update(1, LongAccess.INSTANCE, Action.PUT, offset(2, 0), 1);

        assertThat(hosts.agentFailures.get(1).join()).hasMessageContaining("not this host's to serve");
    }

    @Test
    void agentsHearEachOtherThoughOnlyOneOfAPairHasConnected() {
        Duration beat = Duration.ofMillis(100);
        for (int[] pair : new int[][] {{0, 2}, {2, 0}}) {
            Service agent = hosts.agents.get(pair[0]);
            until(() -> agent.silenceOf(pair[1]).compareTo(beat) > 0);
            until(() -> agent.silenceOf(pair[1]).compareTo(beat) < 0);
        }
    }

    @Test
    void anAgentTellsItsHostsPesWhenItIsBusy() {
        MemorySegment file = hosts.files.get(1);
        until(() -> get(1, 0) == 0 && agentWord(file) == JobControl.AGENT_BUSY);
        until(() -> agentWord(file) != JobControl.AGENT_BUSY);

        assertThat(new JobControl(file).isAgentServing()).isTrue();
    }

    private static long agentWord(MemorySegment file) {
        return (long) ValueLayout.JAVA_LONG.varHandle().getVolatile(file, JobControl.AGENT_OFFSET);
    }

    private String jobFailure() {
        until(() -> hosts.block.failure().read().isPresent());
        return hosts.block.failure().read().orElseThrow().report();
    }

    private void add(int pe, long index, long value) {
        transport.update(pe, LongAccess.INSTANCE, Action.ADD, offset(pe, index), value);
    }

    private long get(int pe, long index) {
        return transport.fetch(pe, LongAccess.INSTANCE, Action.FETCH, offset(pe, index), 0, 0);
    }
}
