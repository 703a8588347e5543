package org.jshmem.tests.hosts;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import org.jshmem.LongArray;
import org.jshmem.Mailbox;
import org.jshmem.RemoteLongs;
import org.jshmem.Shmem;
import org.jshmem.Team;
import org.jshmem.launcher.linux.Signals;

/** The programs of the tests in which something unusual happens to a PE. */
final class Mishaps {
    private Mishaps() {}

    /** After a line of input PE 0 gets from PE 1, on another thread. After a second line it puts, and halts. */
    static final class Halts {
        void main() {
            Shmem shmem = Shmem.init();
            RemoteLongs far = shmem.allocLongs(1).on(1);
            Programs.ready(shmem);
            if (shmem.myPe() == 0) {
                IO.readln();
                Thread.ofPlatform().start(() -> far.get(0));
                IO.readln();
                far.put(0, 1);
                Runtime.getRuntime().halt(0);
            }
        }
    }

    /** After a line of input PE 0 makes the calls that must not wait for PE 2's host, and says what they gave. */
    static final class AvoidsAHost {
        void main() {
            try (Shmem shmem = Shmem.init()) {
                LongArray word = shmem.allocLongs(1);
                word.set(0, 40 + shmem.myPe());
                long[] handled = new long[1];
                Mailbox mailbox = shmem.allocMailbox(_ -> handled[0]++, 3 * (32L << 20));
                long[] far = new long[3];
                shmem.barrierAll();
                Programs.ready(shmem);
                if (shmem.myPe() == 0) {
                    IO.readln();
                    word.on(2).getNbi(0, far, 0, 1);
                    word.on(2).atomicFetchNbi(0, far, 1);
                    word.on(1).get(0, far, 2, 1);
                    byte[] message = new byte[4096];
                    int taken = 0;
                    for (int i = 0; i < 4096; i++) { // More than TCP's buffers hold.
                        taken += mailbox.trySend(2, message, 0, message.length) ? 1 : 0;
                        mailbox.poll();
                    }
                    IO.println("got " + far[2] + ", and sent " + taken);
                }
                mailbox.finish();
                shmem.quiet();
                shmem.printf("%d %d %d", far[0], far[1], handled[0]);
            }
        }
    }

    /** PE 0 reads its input to the end, and then writes the file that the argument names, if there is one. */
    static final class Reads {
        void main(String[] args) throws IOException {
            try (Shmem shmem = Shmem.init()) {
                Programs.ready(shmem);
                byte[] input = System.in.readAllBytes();
                if (shmem.myPe() == 0 && args.length > 0) {
                    Files.write(Path.of(args[0]), input);
                }
                shmem.barrierAll();
            }
        }
    }

    /** After that many gets, PE 0 overflows its stack among gets, catches the error, and gets again. */
    static final class Overflows {
        void main(String[] args) {
            try (Shmem shmem = Shmem.init()) {
                LongArray words = shmem.allocLongs(2);
                words.set(1, 101);
                shmem.barrierAll();
                if (shmem.myPe() == 0) {
                    for (int i = Integer.parseInt(args[0]); i > 0; i--) {
                        words.on(1).get(0);
                    }
                    try {
                        descend(words.on(1));
                    } catch (StackOverflowError e) {
                        IO.println(words.on(1).get(1) == 101 ? "right" : "wrong");
                    }
                }
                shmem.barrierAll();
            }
        }

        private static long descend(RemoteLongs far) {
            return far.get(0) == 0 ? 1 + descend(far) : 0;
        }
    }

    /** PE 0 leaves, PE 2 waits for it, and PE 1 keeps putting to PE 2. */
    static final class LeavesBesideTraffic {
        void main() {
            try (Shmem shmem = Shmem.init()) {
                LongArray data = shmem.allocLongs(1 << 17);
                Optional<Team> pair = shmem.world().splitStrided(0, 2, 2);
                if (shmem.myPe() == 0) {
                    LockSupport.parkNanos(1_000_000_000); // The link fills meanwhile.
                } else if (shmem.myPe() == 2) {
                    pair.orElseThrow().barrier();
                }
                while (shmem.myPe() == 1) {
                    data.on(2).put(0, data);
                }
            }
        }
    }

    /** Prints a line for each signal, until PE 0 has read a line. */
    static final class CountsSignals {
        void main() {
            try (Shmem shmem = Shmem.init()) {
                Signals.forward(_ -> shmem.printf("signal"));
                Programs.ready(shmem);
                IO.readln();
                shmem.barrierAll();
            }
        }
    }

    /** Says whether its host has a listening socket as {@code main} begins. */
    static final class NeverCallsInit {
        void main() throws IOException {
            IO.println(
                    "listening: " + Files.readString(Path.of("/proc/net/tcp")).contains(":0000 0A "));
        }
    }

    /** Tells of what it has inherited: its umask, its UCX, and the variables of UCX's that a child would get. */
    static final class Inherits {
        void main() throws IOException {
            try (Shmem shmem = Shmem.init()) {
                Process child = new ProcessBuilder(
                                "sh",
                                "-c",
                                "umask; env | grep ^UCX_ | sort; grep -o '/.*/libuc[mpst].so' /proc/$PPID/maps"
                                        + " | xargs dirname | sort -u")
                        .start();
                shmem.printf("%s", child.inputReader().lines().toList());
            }
        }
    }
}
