package org.jshmem.tests.profile;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.locks.LockSupport;
import org.jshmem.Cmp;
import org.jshmem.GlobalLongs;
import org.jshmem.LongArray;
import org.jshmem.Mailbox;
import org.jshmem.Op;
import org.jshmem.Shmem;
import org.jshmem.SignalOp;
import org.jshmem.tests.support.Command;

/** The jobs that are profiled. The first argument chooses one. */
public final class Programs {
    static final int THREADS = 12;
    static final int ADDS_PER_THREAD = 20_000;
    static final int SLOW_PE = 1;
    static final long HANDLER_NANOS = 150_000_000;

    private Programs() {}

    static Command run(int pes, List<?> options, String... arguments) {
        String classes = Command.ROOT.resolve("tests/target/test-classes").toString();
        return Command.shmemrun("-n", pes, options, "-cp", classes, Programs.class.getName(), List.of(arguments));
    }

    public static void main(String[] args) throws Exception {
        try (Shmem shmem = Shmem.init()) {
            LongArray data = shmem.allocLongs(1024);
            switch (args[0]) {
                case "pattern" -> pattern(shmem, data);
                case "footprint" -> footprint(shmem, data);
                case "full" -> full(data);
                case "ragged" -> shmem.world().alltoallv(new int[][] {new int[shmem.myPe()], new int[100]});
                case "messages" -> messages(shmem, data);
                case "global" -> global(shmem, data);
                case "threads" -> threads(shmem, data);
                case "straggler" -> straggler(shmem, data);
                default -> fail(shmem, data, args[0]);
            }
        }
    }

    private static void pattern(Shmem shmem, LongArray data) {
        int next = (shmem.myPe() + 1) % shmem.nPes();
        for (int i = 0; i < 100 * (shmem.myPe() + 1); i++) {
            data.on(next).put(1, i);
        }
        data.asBytes().on(next).get(0, new byte[3]);
        data.on(0).atomicFetchAdd(2, 1);
        shmem.pcontrol(0);
        data.on(0).atomicFetchAdd(2, 1);
        shmem.pcontrol(1);
        data.on(next).putSignal(100, new long[500], data, 0, SignalOp.SET, 1);
        data.waitUntil(0, Cmp.EQ, 1);
        shmem.world().reduce(Op.SUM, data.slice(0, 16));
        shmem.barrierAll();
    }

    /** Two PEs. PE 0 makes batches, and then one of the two runs a task that takes long. */
    private static void global(Shmem shmem, LongArray data) {
        GlobalLongs array = shmem.allocGlobalLongs(10);
        if (shmem.myPe() == 0) {
            data.gather(new int[] {1, 1, 0}, new long[3], new long[3], 3);
            data.scatter(new int[] {1, 1}, new long[2], new long[2], 2);
            array.gather(new long[] {9, 8, 7, 6}, new long[4], 0, 4);
            array.atomicUpdate(Op.SUM, new long[] {0, 9}, new long[2], 2);
            array.set(9, array.get(0) + array.get(8));
        }
        shmem.world().forEach(1, _ -> {
            data.on(0).put(0, new long[2]);
            for (long end = System.nanoTime() + HANDLER_NANOS; System.nanoTime() < end; ) {
                LockSupport.parkNanos(end - System.nanoTime());
            }
            shmem.printf("ran the task");
        });
    }

    /** One PE, which never has to wait, and a handler that takes long and makes a timed call of its own. */
    private static void messages(Shmem shmem, LongArray data) {
        Mailbox mailbox = shmem.allocMailbox(_ -> {
            data.on(0).put(0, new long[2]);
            for (long end = System.nanoTime() + HANDLER_NANOS; System.nanoTime() < end; ) {
                LockSupport.parkNanos(end - System.nanoTime());
            }
        });
        mailbox.send(0, 1);
        mailbox.to(0).put(new int[25], 0, 25).send();
        mailbox.finish();
    }

    /** Prints the bytes of memory that the profile's file takes, once each PE has called its neighbour. */
    private static void footprint(Shmem shmem, LongArray data) throws Exception {
        data.on((shmem.myPe() + 1) % shmem.nPes()).put(0, 1);
        shmem.barrierAll();
        if (shmem.myPe() == 0) {
            String file = System.getProperty("jshmem.internal.profile");
            new ProcessBuilder("sh", "-c", "du -LB1 $0 | cut -f1", file)
                    .inheritIO()
                    .start()
                    .waitFor();
        }
    }

    /** A limit on the size of this PE's files stands in for a full file system. */
    private static void full(LongArray data) throws Exception {
        new ProcessBuilder("prlimit", "--pid=" + ProcessHandle.current().pid(), "--fsize=1:")
                .start()
                .waitFor();
        IO.println(data.on(0).atomicFetchAdd(0, 5) + " then " + data.on(0).get(0));
    }

    /** More threads at once than have counters of their own, and then as many again. */
    private static void threads(Shmem shmem, LongArray data) throws InterruptedException {
        for (int wave = 0; wave < 2; wave++) {
            CyclicBarrier allStarted = new CyclicBarrier(THREADS);
            List<Thread> threads = new ArrayList<>();
            for (int t = 0; t < THREADS; t++) {
                threads.add(Thread.ofPlatform().start(() -> {
                    shmem.quiet();
                    try {
                        allStarted.await();
                    } catch (Exception e) {
                        throw new AssertionError(e);
                    }
                    for (int i = 0; i < ADDS_PER_THREAD; i++) {
                        data.on(0).atomicInc(0);
                    }
                }));
            }
            for (Thread thread : threads) {
                thread.join();
            }
        }
    }

    private static void straggler(Shmem shmem, LongArray data) throws InterruptedException {
        for (int round = 0; round < 10; round++) {
            data.on((shmem.myPe() + 1) % shmem.nPes()).put(0, new long[8 << (shmem.myPe() % 7)]);
            if (shmem.myPe() == SLOW_PE) {
                Thread.sleep(150);
            }
            waitForTheSlowOne(shmem);
        }
    }

    private static void waitForTheSlowOne(Shmem shmem) {
        shmem.barrierAll();
    }

    private static void fail(Shmem shmem, LongArray data, String how) throws Exception {
        for (int i = 0; i < 1000; i++) {
            data.on(0).get(0);
        }
        shmem.syncAll();
        if (shmem.myPe() == SLOW_PE) {
            switch (how) {
                case "throw" -> throw new IllegalStateException("on purpose");
                case "kill" ->
                    new ProcessBuilder("sh", "-c", "kill -KILL $PPID").start().waitFor();
                default -> Thread.sleep(Long.MAX_VALUE);
            }
        }
        waitForTheSlowOne(shmem);
    }
}
