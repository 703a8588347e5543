package org.jshmem.tests.clusters;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jshmem.Shmem;

/** A program whose PE 0 prints each PE's host. The last PE then runs the arguments, if there are any, as a command. */
final class Where {
    void main(String[] args) throws IOException, InterruptedException {
        try (Shmem shmem = Shmem.init()) {
            String host = Files.readString(Path.of("/proc/sys/kernel/hostname")).strip();
            String[] hosts = shmem.world().fcollect(host);
            if (shmem.myPe() == 0) {
                IO.println("on " + String.join(" ", hosts));
            }
            if (args.length > 0 && shmem.myPe() == shmem.nPes() - 1) {
                new ProcessBuilder(args).inheritIO().start().waitFor();
            }
        }
    }
}
