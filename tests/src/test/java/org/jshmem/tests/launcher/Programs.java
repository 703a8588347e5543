package org.jshmem.tests.launcher;

import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jshmem.Shmem;

/** The programs that several tests run, and what their own programs share. */
final class Programs {
    private Programs() {}

    /** Tells the test this PE's process id, and waits until all have. */
    static void ready(Shmem shmem) {
        System.out.println(
                "ready " + shmem.myPe() + " " + ProcessHandle.current().pid());
        shmem.barrierAll();
    }

    static void sleepForEver() {
        while (true) {
            LockSupport.park();
        }
    }

    static void await(BooleanSupplier condition) {
        while (!condition.getAsBoolean()) {
            LockSupport.parkNanos(200_000);
        }
    }

    static void check(boolean holds, String what) {
        if (!holds) {
            throw new AssertionError(what);
        }
    }

    static final class Hello {
        void main() {
            try (Shmem shmem = Shmem.init()) {
                shmem.barrierAll();
                System.out.println("hello " + shmem.myPe() + " of " + shmem.nPes());
            }
        }
    }

    /** PE 0 waits for a line of input, or for ever if there is none. The others wait for it in a barrier. */
    static final class Straggler {
        void main() {
            try (Shmem shmem = Shmem.init()) {
                shmem.allocBytes(1 << 20);
                ready(shmem);
                if (shmem.myPe() == 0 && IO.readln() == null) {
                    sleepForEver();
                }
                shmem.barrierAll();
            }
        }
    }
}
