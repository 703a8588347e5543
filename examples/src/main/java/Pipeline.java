import java.util.Arrays;
import java.util.stream.IntStream;
import org.jshmem.Mailbox;
import org.jshmem.Op;
import org.jshmem.Shmem;

/**
 * A pipeline from one producer to several consumers, which prints its tail latencies. PE 0 makes orders at a steady
 * rate and deals them out in turn. A single PE consumes its own.
 *
 * <p>The producer never waits. Orders for a consumer that has no room are offered again later, so a consumer that stalls
 * delays only its own.
 *
 * <p>An order's latency runs from the moment at which it was due, not from when it was sent. Otherwise a producer that
 * was held up would hide the very delays that the tail is to show. {@code nanoTime} is one clock for all PEs of a host.
 */
final class Pipeline {
    private static final String USAGE = """
            usage: shmemrun [-n PES] Pipeline.java [ORDERS [RATE [STALL]]]
              ORDERS is how many are timed, 1 to 9999999, and 200000 by default.
              RATE is how many are made in a second, 1 to 9999999, and 200000 by default.
              STALL is for how many milliseconds the last of 3 or more PEs stands still. Its orders are not timed.""";

    private static final int CLOSING = Integer.MAX_VALUE;

    private final Shmem shmem;
    private final int orders;
    private final int rate;
    private final int stallMillis;
    private final int consumers;

    /** Untimed orders come first, for the JIT compiler. Their numbers are negative. */
    private final int warmUp;

    /** By order number, on the PE that consumed it, and 0 on the others. */
    private final long[] latencies;

    private long turnover;
    private boolean closed;

    private Pipeline(Shmem shmem, int orders, int rate, int stallMillis) {
        this.shmem = shmem;
        this.orders = orders;
        this.rate = rate;
        this.stallMillis = stallMillis;
        consumers = Math.max(1, shmem.nPes() - 1);
        warmUp = orders / 2;
        latencies = new long[orders];
    }

    public static void main(String[] args) {
        try (Shmem shmem = Shmem.init()) {
            if (args.length <= (shmem.nPes() >= 3 ? 3 : 2)
                    && Arrays.stream(args).allMatch(arg -> arg.matches("[1-9]\\d{0,6}"))) {
                int orders = args.length > 0 ? Integer.parseInt(args[0]) : 200_000;
                int rate = args.length > 1 ? Integer.parseInt(args[1]) : 200_000;
                new Pipeline(shmem, orders, rate, args.length > 2 ? Integer.parseInt(args[2]) : 0).run();
            } else if (shmem.myPe() == 0) {
                System.err.println(USAGE);
                shmem.globalExit(2);
            }
        }
    }

    private void run() {
        Mailbox mailbox = shmem.allocMailbox(this::consume);
        if (shmem.myPe() == 0) {
            produce(mailbox);
        }
        while (!closed) {
            mailbox.receive();
        }
        mailbox.free();

        long total = shmem.world().reduce(Op.SUM, turnover);
        shmem.world().reduce(Op.SUM, latencies);
        if (shmem.myPe() == 0) {
            report(total);
        }
    }

    private void produce(Mailbox mailbox) {
        long start = System.nanoTime();
        int[] next = IntStream.range(-warmUp, consumers - warmUp).toArray(); // Each consumer's next order.
        for (int left = warmUp + orders; left > 0; ) {
            long now = System.nanoTime();
            for (int i = 0; i < consumers; i++) {
                for (; next[i] < orders; next[i] += consumers, left--) {
                    long due = start + (next[i] + warmUp) * 1_000_000_000L / rate;
                    if (due > now
                            || !mailbox.to(consumerOf(next[i]))
                                    .putInt(next[i])
                                    .putLong(due)
                                    .trySend()) {
                        break;
                    }
                }
            }
            // A poll flushes. So an order leaves at once, but those of a producer that is behind share a batch.
            mailbox.poll();
        }
        for (int pe = 0; pe < shmem.nPes(); pe++) {
            mailbox.to(pe).putInt(CLOSING).send();
        }
        mailbox.flush();
    }

    /** The last PE gets order 0. */
    private int consumerOf(int number) {
        return shmem.nPes() - 1 - Math.floorMod(number, consumers);
    }

    private void consume(Mailbox.Message order) {
        int number = order.getInt();
        if (number == CLOSING) {
            closed = true;
            return;
        }
        long due = order.getLong();
        if (number >= 0) {
            turnover += number + 1;
            latencies[number] = System.nanoTime() - due;
        }
        if (number == 0 && stallMillis > 0) {
            stall();
        }
    }

    private void stall() {
        try {
            Thread.sleep(stallMillis);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void report(long total) {
        if (total != orders * (orders + 1L) / 2) {
            throw new AssertionError("the consumers' turnover differs from the producer's");
        }
        long[] timed = IntStream.range(0, orders)
                .filter(number -> stallMillis == 0 || consumerOf(number) != consumerOf(0))
                .mapToLong(number -> latencies[number])
                .sorted()
                .toArray();
        System.out.printf("%d orders at %d a second, each consumed once%n", orders, rate);
        System.out.printf(
                "latency in microseconds: p50 %.2f, p99 %.2f, p99.9 %.2f, max %.2f%n",
                percentile(timed, 0.5), percentile(timed, 0.99), percentile(timed, 0.999), percentile(timed, 1));
    }

    private static double percentile(long[] sorted, double part) {
        return sorted.length == 0 ? 0 : sorted[(int) Math.ceil(part * sorted.length) - 1] / 1e3;
    }
}
