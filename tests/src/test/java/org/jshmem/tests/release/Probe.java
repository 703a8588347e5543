package org.jshmem.tests.release;

import java.util.List;
import org.jshmem.Shmem;
import org.jshmem.tests.support.Command;

/** Prints what options and variables have done to a PE. With an argument, PE 0 then keeps the others waiting. */
final class Probe {
    static String classes() {
        return Command.ROOT.resolve("tests/target/test-classes").toString();
    }

    static Command job(List<?> options, Object... arguments) {
        return Command.shmemrun(options, "-cp", classes(), Probe.class.getName(), List.of(arguments));
    }

    void main(String[] args) throws InterruptedException {
        try (Shmem shmem = Shmem.init()) {
            IO.println("pes=" + shmem.nPes() + " heap=" + shmem.heapAvailable() + " V=" + System.getenv("V") + " j="
                    + System.getProperty("j") + " k=" + System.getProperty("k") + " ea="
                    + Probe.class.desiredAssertionStatus());
            if (args.length > 0 && shmem.myPe() == 0) {
                Thread.sleep(Long.MAX_VALUE);
            }
            shmem.barrierAll();
        }
    }
}
