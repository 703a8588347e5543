package org.jshmem.tests.hosts;

import java.io.File;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.LongStream;
import org.jshmem.ByteArray;
import org.jshmem.Cmp;
import org.jshmem.DoubleArray;
import org.jshmem.GlobalLock;
import org.jshmem.LongArray;
import org.jshmem.Op;
import org.jshmem.OutOfSymmetricMemoryException;
import org.jshmem.Shmem;
import org.jshmem.Team;
import org.jshmem.atomics.Action;
import org.jshmem.atomics.Far;
import org.jshmem.atomics.LongAccess;
import org.jshmem.tests.support.Command;
import org.jshmem.tests.support.Running;

/** The programs of these tests. */
final class Programs {
    static final Path CLASSES = Command.ROOT.resolve("tests/target/test-classes");

    private Programs() {}

    static List<String> of(Class<?> program) {
        return List.of("-cp", CLASSES.toString(), program.getName());
    }

    static void awaitReady(Running job, int pes) {
        job.until("every PE ready", () -> job.out().split("ready ", -1).length > pes);
    }

    /** The process ids of a PE that is ready, and of its host's launcher. */
    static long[] pidsOf(Running job, int pe) {
        String line = job.out()
                .lines()
                .filter(each -> each.contains("ready " + pe + " "))
                .findFirst()
                .orElseThrow();
        String[] words = line.substring(line.indexOf("ready")).split(" ", -1);
        return new long[] {Long.parseLong(words[2]), Long.parseLong(words[3])};
    }

    static void ready(Shmem shmem) {
        ProcessHandle self = ProcessHandle.current();
        shmem.barrierAll();
        IO.println("ready " + shmem.myPe() + " " + self.pid() + " "
                + self.parent().orElseThrow().pid());
    }

    private static String read(String file) throws IOException {
        return Files.readString(Path.of(file)).strip();
    }

    private static void check(boolean holds, String what) {
        if (!holds) {
            throw new AssertionError(what);
        }
    }

    /** Tells of its surroundings. The last PE copies its input, and PE 0 writes much. */
    static final class Surroundings {
        void main(String[] args) throws IOException {
            try (Shmem shmem = Shmem.init()) {
                shmem.printf(
                        "%s, %d here, in %s, %s, %s",
                        read("/proc/sys/kernel/hostname"),
                        shmem.shared().nPes(),
                        Path.of("").toAbsolutePath(),
                        System.getenv("SOME_TEXT"),
                        List.of(args));
                System.err.println("error of " + shmem.myPe());
                shmem.printf("read %d bytes", System.in.readAllBytes().length);
                for (int line = 0; shmem.myPe() == 0 && line < 20_000; line++) {
                    IO.println("line " + line + " of a stream that is longer than its window");
                }
                shmem.allocLongs(1).on(shmem.nPes() - 1).atomicInc(0);
                shmem.barrierAll();
            }
        }
    }

    /** Keeps every link busy, for ever. */
    static final class Busy {
        void main() {
            try (Shmem shmem = Shmem.init()) {
                LongArray words = shmem.allocLongs(1 << 12);
                ready(shmem);
                while (true) {
                    words.on((shmem.myPe() + 1) % shmem.nPes()).atomicFetchInc(0);
                    shmem.world().reduce(Op.MAX, words);
                    LockSupport.parkNanos(5_000_000);
                }
            }
        }
    }

    /** PE 0 waits for a line of input, and the others for it in a barrier. Each has addressed every PE. */
    static final class Straggler {
        void main() {
            try (Shmem shmem = Shmem.init()) {
                LongArray word = shmem.allocLongs(1);
                for (int pe = 0; pe < shmem.nPes(); pe++) {
                    word.on(pe).atomicFetchInc(0);
                }
                ready(shmem);
                while (shmem.myPe() == 0 && IO.readln() == null) {
                    LockSupport.park();
                }
                shmem.barrierAll();
            }
        }
    }

    /** The last PE goes wrong in the way that the argument names. */
    static final class GoesWrong {
        void main(String[] args) {
            try (Shmem shmem = Shmem.init()) {
                LongArray word = shmem.allocLongs(1);
                GlobalLock lock = shmem.allocLock();
                boolean last = shmem.myPe() == shmem.nPes() - 1;
                if (last && args[0].equals("holds")) {
                    lock.lock();
                }
                shmem.barrierAll();
                if (last) {
                    switch (args[0]) {
                        case "throws" -> throw new IllegalStateException("on purpose");
                        case "exits" -> System.exit(7);
                        case "globalExit" -> shmem.globalExit(9);
                        case "differs" -> shmem.world().reduce(Op.SUM, 1L);
                        case "waits" -> word.waitUntil(0, Cmp.EQ, 1);
                        default -> {} // It leaves.
                    }
                } else if (args[0].equals("holds")) {
                    lock.lock();
                } else {
                    shmem.barrierAll();
                }
            }
        }
    }

    /** What only a job of several hosts can get wrong. PE 0 has a host to itself, and the others share one. */
    static final class Promises {
        private final Shmem shmem = Shmem.init();
        private final int me = shmem.myPe();
        private final int last = shmem.nPes() - 1;

        void main() throws IOException {
            aPutArrivesThoughItsPeCallsNothingMore();
            aGetFillsASegmentOfOneThread();
            dataCrossesToAHostOnce();
            anAllocationFailsOnAllIfOneHostLacksRoom();
            aPeThatHasExitedIsStillServed();
        }

        /** It polls by plain loads, so nothing but the flusher can send its put. */
        private void aPutArrivesThoughItsPeCallsNothingMore() {
            LongArray flag = shmem.allocLongs(1);
            if (me == 0) {
                flag.on(last).put(0, 1);
                while (flag.get(0) == 0) {
                    LockSupport.parkNanos(100_000);
                }
            } else if (me == last) {
                flag.waitUntil(0, Cmp.EQ, 1);
                flag.on(0).put(0, 1);
            }
        }

        private void aGetFillsASegmentOfOneThread() {
            LongArray data = shmem.allocLongs(300_001);
            long[] values = LongStream.range(0, data.length()).toArray();
            data.set(0, values);
            shmem.barrierAll();
            try (Arena arena = Arena.ofConfined()) {
                MemorySegment buffer = arena.allocate(ValueLayout.JAVA_LONG, data.length());
                data.on(last - me).getNbi(0, buffer);
                shmem.quiet();
                check(Arrays.equals(values, buffer.toArray(ValueLayout.JAVA_LONG)), "the segment's contents");
            }
            data.free();
        }

        private void dataCrossesToAHostOnce() throws IOException {
            int bytes = 4 << 20;
            Team world = shmem.world();
            ByteArray all = shmem.allocBytes(bytes);
            byte[] java = new byte[bytes];
            String text = "x".repeat(bytes / 2);
            DoubleArray doubles = shmem.allocDoubles(bytes / Double.BYTES);
            sendsAbout(bytes, "broadcast", () -> world.broadcast(all, all, 0));
            sendsAbout(bytes, "broadcast of a Java array", () -> world.broadcast(java, 0));
            sendsAbout(bytes, "broadcast of a string", () -> world.broadcast(text, 0));
            sendsAbout(bytes, "collect", () -> world.collect(all, all.slice(0, me == 0 ? bytes : 0)));
            sendsAbout(bytes, "collect of Java arrays", () -> world.collect(me == 0 ? java : new byte[0]));
            // The operands of the others' shares, and the result of its own.
            sendsAbout(bytes, "reduce", () -> world.reduce(Op.SUM, doubles));
            all.free();
            doubles.free();
        }

        private void sendsAbout(long bytes, String call, Runnable collective) throws IOException {
            shmem.barrierAll();
            long before = sentBytes();
            shmem.barrierAll();
            collective.run();
            shmem.barrierAll();
            long sent = sentBytes() - before;
            check(me != 0 || (sent >= bytes && sent < 1.5 * bytes), call + " sent " + sent + " bytes, not " + bytes);
        }

        private static long sentBytes() throws IOException {
            String line = read("/proc/self/net/dev")
                    .lines()
                    .filter(each -> each.contains("eth0:"))
                    .findFirst()
                    .orElseThrow();
            return Long.parseLong(line.substring(line.indexOf(':') + 1).strip().split(" +", -1)[8]);
        }

        private void anAllocationFailsOnAllIfOneHostLacksRoom() {
            try {
                shmem.allocBytes(100 << 20);
            } catch (OutOfSymmetricMemoryException e) {
                shmem.printf("%s", e.getMessage());
            }
        }

        /** The last PE leaves without close, with a put pending, and makes one more call in a late shutdown hook. */
        private void aPeThatHasExitedIsStillServed() {
            LongArray words = shmem.allocLongs(2);
            words.set(0, 40 + me);
            long pid = shmem.world().broadcast(ProcessHandle.current().pid(), last);
            if (me == last) {
                words.on(0).put(1, 2);
                Runtime.getRuntime().addShutdownHook(new Thread(() -> {
                    LockSupport.parkNanos(200_000_000); // Most likely after the library's own hook.
                    words.on(0).atomicAdd(1, 3);
                }));
                return;
            }
            while (ProcessHandle.of(pid).isPresent()) {
                LockSupport.parkNanos(10_000_000);
            }
            if (me == 0) {
                shmem.printf(
                        "from the PE that has gone: %d and %d", words.on(last).atomicFetchInc(0), words.get(1));
            }
            shmem.close();
        }
    }

    /** PE 0 sends PE 1's agent what no PE's calls would: a message out of bounds. */
    static final class StrayMessage {
        void main() {
            try (Shmem shmem = Shmem.init()) {
                if (shmem.myPe() == 0) {
                    Far.TRANSPORT.update(1, LongAccess.INSTANCE, Action.PUT, 256, 1); // The header's "ending".
                }
                shmem.barrierAll();
            }
        }
    }

    /** Says what of the network this PE and its launcher hold. */
    static final class Sockets {
        void main() throws IOException {
            try (Shmem shmem = Shmem.init()) {
                LongArray word = shmem.allocLongs(1);
                word.on(0).atomicInc(0);
                shmem.world().reduce(Op.SUM, word);
                ProcessHandle self = ProcessHandle.current();
                for (long pid : List.of(self.pid(), self.parent().orElseThrow().pid())) {
                    String maps = read("/proc/" + pid + "/maps");
                    List<String> inodes = new ArrayList<>();
                    for (String table : List.of("tcp", "tcp6", "udp", "udp6", "raw")) {
                        Path file = Path.of("/proc/" + pid + "/net/" + table);
                        if (Files.exists(file)) {
                            Files.readAllLines(file).stream()
                                    .skip(1)
                                    .forEach(line ->
                                            inodes.add("socket:[" + line.strip().split(" +", -1)[9] + "]"));
                        }
                    }
                    long sockets = 0;
                    for (File descriptor : new File("/proc/" + pid + "/fd").listFiles()) {
                        sockets += inodes.contains(target(descriptor.toPath())) ? 1 : 0;
                    }
                    IO.println("sockets: " + (sockets > 0) + ", UCX: " + maps.contains("libucp"));
                }
                shmem.barrierAll();
            }
        }

        private static String target(Path link) {
            try {
                return Files.readSymbolicLink(link).toString();
            } catch (IOException closed) {
                return "";
            }
        }
    }
}
