package org.jshmem.tests.profile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.jshmem.Cmp;
import org.jshmem.Domain;
import org.jshmem.GlobalLock;
import org.jshmem.GlobalLongs;
import org.jshmem.LongArray;
import org.jshmem.Mailbox;
import org.jshmem.Op;
import org.jshmem.Operation;
import org.jshmem.RemoteLongs;
import org.jshmem.Shmem;
import org.jshmem.ShmemListener;
import org.jshmem.SignalOp;
import org.jshmem.Team;
import org.jshmem.tests.support.Command;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

public class ListenerTest {
    @ParameterizedTest(name = "beside the profiler: {0}")
    @ValueSource(booleans = {false, true})
    void aListenerHearsOfEachCallOnceAndOfNoneOfItsOwn(boolean profiled, @TempDir Path folder) throws IOException {
        Path services = Files.createDirectories(folder.resolve("META-INF/services"));
        Files.writeString(services.resolve(ShmemListener.class.getName()), Recorder.class.getName());
        String classPath = folder + ":" + System.getProperty("java.class.path");
        List<?> options = profiled ? List.of("--profile", folder) : List.of();

        List<String> lines = Command.shmemrun("-n", 2, options, "-cp", classPath, Recorder.class.getName())
                .in(folder)
                .run()
                .assertHealthy()
                .lines();

        assertThat(lines).containsExactlyInAnyOrder("PE 0: never heard of []", "PE 1: never heard of []");
    }

    /** The listener, and a program that makes every kind of call. */
    public static final class Recorder implements ShmemListener {
        private static final List<String> HEARD = new ArrayList<>();
        private static final Set<Operation> UNHEARD = EnumSet.allOf(Operation.class);

        private static Runnable meddling = () -> {};

        private final Shmem own = Shmem.init();

        @Override
        public void before(Operation operation, int pe, long bytes) {
            own.world().sync();
            meddling.run();
            UNHEARD.remove(operation);
            HEARD.add("before " + operation + " " + pe + " " + bytes);
        }

        @Override
        public void after(Operation operation, int pe, long bytes) {
            own.quiet();
            HEARD.add("after " + operation + " " + pe + " " + bytes);
        }

        @Override
        public void pcontrol(int level) {
            HEARD.add("pcontrol " + level);
        }

        public static void main(String[] args) throws IOException {
            try (Shmem shmem = Shmem.init()) {
                LongArray a = shmem.allocLongs(64);
                expect("ALLOC -1 512", () -> {});
                oneSided(shmem, a);
                atomics(a.on(1));
                failingBatches(a);
                together(shmem, a);
                ragged(shmem.world());
                records(shmem.world());
                files(shmem.world(), a);
                global(shmem);
                domain(shmem);
                mailbox(shmem);
                pausing(shmem, a);
                shmem.printf("never heard of %s", UNHEARD);
            }
        }

        private static void oneSided(Shmem shmem, LongArray a) {
            RemoteLongs r = a.on(1);
            long[] two = new long[2];
            expect("PUT 1 8", () -> r.put(0, 1));
            expect("GET 1 2", () -> a.asBytes().asShorts().on(1).get(0));
            expect("PUT 1 16", () -> r.put(0, a, 8, 2));
            expect("GET 1 16", () -> r.get(0, a.slice(8, 2).segment()));
            expect("PUT_NBI 1 16", () -> r.putNbi(0, two));
            expect("GET_NBI 1 16", () -> r.getNbi(0, two));
            expect("PUT_STRIDED 1 16", () -> r.putStrided(0, 2, two, 0, 1, 2));
            expect("GET_STRIDED 1 16", () -> r.getStrided(0, 2, a, 8, 1, 2));
            expect("PUT_BLOCKS 1 48", () -> r.putBlocks(0, 4, a, 16, 3, 3, 2));
            expect("GET_BLOCKS 1 16", () -> r.getBlocks(0, 2, two, 0, 2, 2, 1));
            expect("PUT_SIGNAL 1 16", () -> r.putSignal(0, two, a, 5, SignalOp.ADD, 1));
            expect("STORE " + shmem.myPe() + " 8", () -> a.on(shmem.myPe()).store(0, 1, shmem.storeCounter()));
            expect("AWAIT -1 8", () -> shmem.storeCounter().await(8));
            expect("GATHER -1 16", () -> a.gather(new int[2], new long[2], two, 2));
            expect("SCATTER -1 16", () -> a.scatter(new int[2], new long[2], two, 2));
            expect("ATOMIC_UPDATE -1 16", () -> a.atomicUpdate(Op.OR, new int[2], new long[2], two, 2));
            expect("FENCE -1 0", shmem::fence);
            expect("QUIET -1 0", () -> shmem.quiet(1));
            expect("TEST -1 0", () -> a.test(0, Cmp.EQ, 0));
            expect("WAIT -1 0", () -> a.waitUntil(63, Cmp.NE, 0, Duration.ofMillis(1)));
            expect("WAIT -1 0", () -> a.watch(Cmp.EQ, 0).waitAny());
        }

        /** An index goes bad after the call has checked it, as when another thread changes the caller's array. */
        private static void failingBatches(LongArray a) {
            long[] indices = new long[2];
            meddling = () -> indices[1] = -1;
            Map<String, ThrowingCallable> batches = Map.of(
                    "GATHER", () -> a.gather(new int[2], indices, new long[2], 2),
                    "SCATTER", () -> a.scatter(new int[2], indices, new long[2], 2),
                    "ATOMIC_UPDATE", () -> a.atomicUpdate(Op.OR, new int[2], indices, new long[2], 2));
            batches.forEach((operation, batch) -> {
                indices[1] = 0;
                expect(
                        operation + " -1 16",
                        () -> assertThatThrownBy(batch).isInstanceOf(IndexOutOfBoundsException.class));
            });
            meddling = () -> {};
        }

        private static void atomics(RemoteLongs r) {
            expect("ATOMIC_FETCH 1 8", () -> r.atomicFetchNbi(0, new long[1], 0));
            expect("ATOMIC_SET 1 8", () -> r.atomicSet(0, 1));
            expect("ATOMIC_SWAP 1 8", () -> r.atomicSwap(0, 1));
            expect("ATOMIC_COMPARE_SWAP 1 8", () -> r.atomicCompareSwap(0, 1, 2));
            expect("ATOMIC_FETCH_INC 1 8", () -> r.atomicFetchInc(0));
            expect("ATOMIC_FETCH_ADD 1 8", () -> r.atomicFetchAdd(0, 1));
            expect("ATOMIC_FETCH_AND 1 8", () -> r.atomicFetchAnd(0, 1));
            expect("ATOMIC_FETCH_OR 1 8", () -> r.atomicFetchOr(0, 1));
            expect("ATOMIC_FETCH_XOR 1 8", () -> r.atomicFetchXor(0, 1));
            expect("ATOMIC_FETCH_MIN 1 8", () -> r.atomicFetchMin(0, 1));
            expect("ATOMIC_FETCH_MAX 1 8", () -> r.atomicFetchMax(0, 1));
            expect("ATOMIC_INC 1 8", () -> r.atomicInc(0));
            expect("ATOMIC_ADD 1 8", () -> r.atomicAdd(0, 1));
            expect("ATOMIC_AND 1 8", () -> r.atomicAnd(0, 1));
            expect("ATOMIC_OR 1 8", () -> r.atomicOr(0, 1));
            expect("ATOMIC_XOR 1 8", () -> r.atomicXor(0, 1));
            expect("ATOMIC_MIN 1 8", () -> r.atomicMin(0, 1));
            expect("ATOMIC_MAX 1 8", () -> r.atomicMax(0, 1));
        }

        private static void together(Shmem shmem, LongArray a) {
            Team world = shmem.world();
            LongArray source = a.slice(60, 4);
            expect("BARRIER -1 0", shmem::barrierAll);
            expect("SYNC -1 0", shmem::syncAll);
            expect("ALL_STORE_SYNC -1 0", () -> shmem.storeCounter().allStoreSync());
            expect("COLLECT -1 32", () -> world.collect(a, source));
            expect("FCOLLECT -1 4", () -> world.fcollect(1));
            expect("ALLTOALL -1 32", () -> world.alltoall(a, source));
            expect("ALLTOALL_STRIDED -1 16", () -> world.alltoallStrided(a, source, 1, 2, 1));
            expect("REDUCE -1 8000", () -> world.reduce(Op.SUM, new long[1000]));
            expect("INCLUSIVE_SCAN -1 8", () -> world.inclusiveScan(Op.SUM, 1));
            expect("EXCLUSIVE_SCAN -1 32", () -> world.exclusiveScan(Op.SUM, a, source));
            Team reversed = world.splitStrided(1, -1, 2).orElseThrow();
            expect("SPLIT -1 0", () -> {});
            expect("BROADCAST 1 32", () -> reversed.broadcast(a, source, 0));
            expect("DESTROY -1 0", reversed::destroy);
            GlobalLock lock = shmem.allocLocks(2).get(shmem.myPe());
            HEARD.clear();
            expect("LOCK -1 0", lock::lock);
            expect("TRY_LOCK -1 0", lock::tryLock);
            expect("UNLOCK -1 0", lock::unlock);
            LongArray old = shmem.allocLongs(1);
            HEARD.clear();
            LongArray grown = old.resize(100);
            expect("RESIZE -1 800", () -> {});
            expect("FREE -1 800", grown::free);
        }

        private static void ragged(Team world) {
            world.alltoallv(new int[][] {{}, {1, 2, 3}});
            assertThat(HEARD)
                    .containsExactly(
                            "before ALLTOALLV -1 12",
                            "after ALLTOALLV -1 12",
                            "before ALLTOALLV_PART 1 12",
                            "after ALLTOALLV_PART 1 12");
            HEARD.clear();
            expect("BROADCAST 1 " + 6 * world.myPe(), () -> world.broadcast("abc", 1));
            expect("FCOLLECT -1 6", () -> world.fcollect("abc"));
            expect("LOCATE -1 8", () -> world.locate(Op.MIN, 1.0));
        }

        /** This listener meets on the world, so the tasks are another team's. */
        private static void global(Shmem shmem) {
            GlobalLongs array = shmem.allocGlobalLongs(10);
            expect("ALLOC -1 40", () -> {});
            int other = 1 - shmem.myPe();
            long theirs = array.start(other);
            array.set(array.start(), array.get(array.start()));
            expect("GET " + other + " 8", () -> array.get(theirs));
            expect("PUT " + other + " 8", () -> array.set(theirs + 1, 1));
            expect("GET " + other + " 16", () -> array.get(3, new long[4], 0, 4));
            expect("ATOMIC_INC 1 8", () -> array.atomicInc(9));
            expect("GATHER -1 16", () -> array.gather(new long[] {0, 9}, new long[2], 0, 2));
            expect("FOR_EACH -1 0", () -> shmem.shared().forEach(5, _ -> {}));
        }

        private static void mailbox(Shmem shmem) {
            Mailbox mailbox = shmem.allocMailbox(_ -> shmem.fence());
            int me = shmem.myPe();
            HEARD.clear();
            expect("POLL -1 0", mailbox::poll);
            expect("SEND " + me + " 8", () -> mailbox.send(me, 1));
            expect("SEND " + me + " 3", () -> mailbox.send(me, new byte[4], 1, 3));
            expect("SEND " + me + " 4", () -> mailbox.to(me).putInt(1).send());
            expect("SEND " + me + " 8", () -> mailbox.trySend(me, 1));
            expect("FLUSH -1 0", mailbox::flush);
            mailbox.receive();
            assertThat(HEARD)
                    .hasSize(12)
                    .startsWith("before RECEIVE -1 0", "before HANDLE -1 0", "before FENCE -1 0")
                    .endsWith("after FENCE -1 0", "after HANDLE -1 0", "after RECEIVE -1 0");
            HEARD.clear();
            expect("FINISH -1 0", mailbox::finish);
        }

        private static void domain(Shmem shmem) {
            Domain line = shmem.allocDomain(Domain.shape(4).halo(1));
            HEARD.clear();
            line.exchange(new int[3][4]);
            line.redistribute(new long[4], line, new long[4]);
            assertThat(HEARD)
                    .hasSize(8)
                    .containsSubsequence(
                            "after EXCHANGE -1 12",
                            "before DOMAIN_PART " + (1 - shmem.myPe()) + " 12",
                            "after REDISTRIBUTE -1 16",
                            "before DOMAIN_PART " + shmem.myPe() + " 16");
            HEARD.clear();
        }

        private static void files(Team world, LongArray a) throws IOException {
            world.write(Path.of("file"), new byte[3]);
            expect("WRITE -1 3", () -> {});
            world.save(Path.of("file"), a);
            expect("SAVE -1 512", () -> {});
            world.load(Path.of("file"), a);
            expect("LOAD -1 512", () -> {});
            world.lines(Path.of("file"), 0).close();
            expect("LINES -1 0", () -> {});
        }

        /** A {@code Long} takes nine bytes. */
        private static void records(Team world) {
            int other = 1 - world.myPe();
            expect("REDUCE -1 9", () -> world.reduce(Long.class, Long::sum, 1L));
            expect("BROADCAST 1 " + 9 * world.myPe(), () -> world.broadcast(Long.class, 1L, 1));
            expect("COLLECT -1 18", () -> world.collect(Long.class, List.of(1L, 2L)));
            world.route(Long.class, List.of(1L), _ -> other);
            assertThat(HEARD)
                    .containsExactly(
                            "before ROUTE -1 9",
                            "after ROUTE -1 9",
                            "before ALLTOALLV_PART " + other + " 9",
                            "after ALLTOALLV_PART " + other + " 9");
            HEARD.clear();
        }

        private static void pausing(Shmem shmem, LongArray a) {
            a.set(0, a.get(1) + shmem.heapUsed());
            shmem.pcontrol(0);
            shmem.barrierAll();
            shmem.pcontrol(2);
            assertThat(HEARD).containsExactly("pcontrol 0", "pcontrol 2");
            HEARD.clear();
            expect("BARRIER -1 0", shmem::barrierAll);
        }

        /** Checks all that has been heard since the last check. */
        private static void expect(String event, Runnable call) {
            call.run();
            assertThat(HEARD).containsExactly("before " + event, "after " + event);
            HEARD.clear();
        }
    }
}
