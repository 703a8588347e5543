package org.jshmem.tests.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jshmem.DeadlockException;
import org.jshmem.Mailbox;
import org.jshmem.Shmem;
import org.jshmem.ShmemException;

/**
 * Random traffic in which PEs discard and leave at random, with no {@code finish}. Each PE tells what it has sent and
 * handled, and {@link #verify} holds the library's reports to that. The property {@code jshmem.seed} chooses other traffic.
 */
public final class RandomEnds {
    /** How one PE, which the seed chooses, ends. The others close. */
    public enum End {
        CLOSE,
        EXIT,
        /** With no shutdown hook, as if it were killed. */
        HALT
    }

    private static final long SEED = Long.getLong("jshmem.seed", 20_240_913);
    private static final byte[] PADDING = new byte[6000];

    private final long seed;
    private final End end;
    private final boolean isJoined;

    private long[] sent = {};
    private long[] handled = {};

    /** By target: the number of the last message that came from {@code send}, and not from {@code trySend}. */
    private long[] lastNotTried = {};

    private boolean discarded;

    public RandomEnds(int round, End end, boolean isJoined) {
        seed = SEED + 1_000_003L * round;
        this.end = end;
        this.isJoined = isJoined;
    }

    /** The arguments are the constructor's. */
    public static void main(String[] args) {
        new RandomEnds(Integer.parseInt(args[0]), End.valueOf(args[1]), Boolean.parseBoolean(args[2]))
                .run(Shmem.init(), IO::println);
    }

    /** Ends by closing the handle, or the JVM. */
    public void run(Shmem shmem, Consumer<String> out) {
        int me = shmem.myPe();
        int pes = shmem.nPes();
        sent = new long[pes];
        handled = new long[pes];
        lastNotTried = new long[pes];
        SplittableRandom random = new SplittableRandom(seed + 7919L * me);
        Mailbox mailbox = shmem.allocMailbox(
                message -> {
                    assertThat(message.getLong()).as(this::where).isEqualTo(++handled[message.source()]);
                    if (random.nextInt(4) == 0) {
                        send(message.mailbox(), message.source(), random);
                    }
                },
                4096L * pes);
        for (int steps = random.nextInt(400); steps > 0; steps--) {
            try {
                step(mailbox, random.nextInt(pes), random);
            } catch (DeadlockException e) {
                out.accept(String.valueOf(e.getMessage()));
            }
        }
        // A PE that dies after its peers have closed can be reported by nobody, unless there is a launcher.
        while (isJoined && me != odd(pes) && shmem.isAlive(odd(pes))) {
            mailbox.receive(Duration.ofMillis(10));
        }
        for (int pe = 0; pe < pes; pe++) {
            out.accept("sent " + me + " " + pe + ": " + sent[pe]);
            out.accept("not tried " + me + " " + pe + ": " + lastNotTried[pe]);
            out.accept("handled " + pe + " " + me + ": " + handled[pe]);
        }
        out.accept("discarded " + me + ": " + (discarded ? 1 : 0));
        leave(shmem, me == odd(pes) ? end : End.CLOSE, out);
    }

    /** Checks all that the PEs and any launcher have said. Returns whether a loss was reported at the end. */
    public boolean verify(int pes, String output) {
        for (int sender = 0; sender < pes; sender++) {
            for (int target = 0; target < pes; target++) {
                verify(pes, sender, target, output);
            }
        }
        return output.contains("messages were never handled");
    }

    private void verify(int pes, int sender, int target, String output) {
        String pair = sender + " " + target;
        String messages = "(\\d+) messages? from PE " + sender + " to PE " + target + ",";
        long handledThere = sum("handled " + pair + ": (\\d+)", output, false);
        long unhandled = sum("sent " + pair + ": (\\d+)", output, false) - handledThere;
        // Both ends may report one loss.
        long reported = sum("Dropped: " + messages, output, false) + sum("(?m)^  " + messages, output, true);
        var assertion = assertThat(reported).as("%s, from and to %s, in\n%s", where(), pair, output);
        boolean targetHasDied = isJoined && end != End.CLOSE && target == odd(pes);
        if (unhandled == 0 || sum("discarded " + target + ": (\\d+)", output, false) > 0) {
            assertion.isZero();
        } else if (targetHasDied) {
            boolean onlyTried = sum("not tried " + pair + ": (\\d+)", output, false) <= handledThere;
            if (end == End.HALT && (onlyTried || sender == target)) {
                assertion.isZero();
            } else if (!onlyTried) {
                assertion.isPositive();
            }
        } else if (end == End.HALT && sender == odd(pes)) {
            assertion.isBetween(1L, unhandled); // Its last batch was never counted to the end.
        } else {
            assertion.isEqualTo(unhandled);
        }
    }

    private void step(Mailbox mailbox, int pe, SplittableRandom random) {
        int choice = random.nextInt(1000);
        if (choice == 0) {
            discarded = true;
            mailbox.discard();
        } else if (choice < 50) {
            mailbox.flush();
        } else if (choice < 150) {
            mailbox.poll();
        } else if (choice < 200) {
            mailbox.receive(Duration.ofNanos(random.nextInt(200_000)));
        } else {
            send(mailbox, pe, random);
        }
    }

    private void send(Mailbox mailbox, int pe, SplittableRandom random) {
        boolean tries = random.nextBoolean();
        int length = random.nextInt(random.nextInt(10) > 0 ? 20 : tries ? 3000 : PADDING.length);
        Mailbox.Writer writer = mailbox.to(pe).putLong(sent[pe] + 1).put(PADDING, 0, length);
        if (!tries) {
            lastNotTried[pe] = ++sent[pe]; // First, since a handler may run, or the send may throw.
            writer.send();
        } else if (writer.trySend()) {
            sent[pe]++;
        }
    }

    private static void leave(Shmem shmem, End end, Consumer<String> out) {
        System.out.flush();
        switch (end) {
            case EXIT -> System.exit(0);
            case HALT -> Runtime.getRuntime().halt(0);
            case CLOSE -> {
                try {
                    shmem.close();
                } catch (ShmemException e) {
                    assertThat(Shmem.isInitialized()).isFalse();
                    out.accept(String.valueOf(e.getMessage()));
                }
            }
        }
    }

    /** The PE that may end in another way than by closing. */
    private int odd(int pes) {
        return new SplittableRandom(seed).nextInt(pes);
    }

    private static long sum(String regex, String output, boolean distinct) {
        var numbers =
                Pattern.compile(regex).matcher(output).results().mapToLong(match -> Long.parseLong(match.group(1)));
        return (distinct ? numbers.distinct() : numbers).sum();
    }

    private String where() {
        return "seed " + seed + ", " + end;
    }
}
