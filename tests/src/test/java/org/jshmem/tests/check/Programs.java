package org.jshmem.tests.check;

import java.io.IOException;
import org.jshmem.Cmp;
import org.jshmem.IntArray;
import org.jshmem.LongArray;
import org.jshmem.Op;
import org.jshmem.OutOfSymmetricMemoryException;
import org.jshmem.Shmem;
import org.jshmem.SignalOp;
import org.jshmem.junit.ShmemTest;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.TestMethodOrder;

/** What {@link CheckOptionTest} runs. */
final class Programs {
    private Programs() {}

    /** Every PE races with its neighbour, many times, on the same two lines. The argument is PE 0's exit status. */
    static final class Ring {
        public static void main(String[] args) {
            try (Shmem shmem = Shmem.init()) {
                int next = (shmem.myPe() + 1) % shmem.nPes();
                LongArray values = shmem.allocLongs(100);
                for (int i = 0; i < values.length(); i++) {
                    values.on(next).put(i, i);
                    values.get(i);
                }
                shmem.barrierAll();
                exchangeWithAll(shmem, values);
                values.segment();
                if (shmem.myPe() == 0) {
                    System.out.println("went on");
                    System.exit(Integer.parseInt(args[0]));
                }
            }
        }

        /** Without a race, and with more signals under way than a clock keeps apart if there are many PEs. */
        private static void exchangeWithAll(Shmem shmem, LongArray values) {
            LongArray arrived = shmem.allocLongs(1);
            for (int pe = 0; pe < shmem.nPes(); pe++) {
                values.on(pe).putSignal(shmem.myPe(), 1, arrived, 0, SignalOp.ADD, 1);
            }
            arrived.waitUntil(0, Cmp.EQ, shmem.nPes());
            shmem.syncAll();
            values.on(0).get(0, new long[shmem.nPes()]);
            shmem.world().reduce(Op.SUM, 1);
        }
    }

    /** Asks for an array that would fit, were it not for its shadow. */
    static final class Greedy {
        public static void main(String[] args) {
            try (Shmem shmem = Shmem.init()) {
                try {
                    shmem.allocBytes(shmem.world().reduce(Op.MIN, shmem.heapAvailable()) / 2);
                } catch (OutOfSymmetricMemoryException e) {
                    shmem.printf("%s", e.getMessage());
                }
                shmem.allocLongs(1).on(0).atomicInc(0);
            }
        }
    }

    /** Allocates, uses and frees in rounds, and prints the checker's memory in an early one and in the last. */
    static final class Steady {
        static final int BYTES = 1 << 20;

        public static void main(String[] args) throws IOException {
            try (Shmem shmem = Shmem.init()) {
                for (int round = 1; round <= 10; round++) {
                    IntArray values = shmem.allocInts(BYTES / Integer.BYTES);
                    values.fill(round);
                    shmem.barrierAll();
                    values.on(1 - shmem.myPe()).get(0, new int[BYTES / Integer.BYTES]);
                    shmem.barrierAll();
                    if (shmem.myPe() == 0 && (round == 2 || round == 10)) {
                        System.out.println(bytesBehind(System.getProperty("jshmem.internal.check")));
                    }
                    values.free();
                }
            }
        }

        /** The file is sparse, and Java cannot ask for its blocks. */
        private static long bytesBehind(String file) throws IOException {
            try (var stat = new ProcessBuilder("stat", "-Lc%b", file).start().inputReader()) {
                return 512 * Long.parseLong(stat.readLine());
            }
        }
    }

    @TestMethodOrder(MethodOrderer.MethodName.class)
    static class UsersTests {
        @ShmemTest(check = true)
        void aClean(Shmem shmem) {
            shmem.allocLongs(2).on(0).put(shmem.myPe(), 1);
        }

        @ShmemTest(check = true)
        void bRacy(Shmem shmem) {
            shmem.allocLongs(2).on(0).put(0, 1);
        }

        @ShmemTest
        void cRacyButUnchecked(Shmem shmem) {
            bRacy(shmem);
        }
    }
}
