import java.util.Arrays;
import org.jshmem.Mailbox;
import org.jshmem.Op;
import org.jshmem.Shmem;

/**
 * A pipeline from one producer to several consumers, which prints its tail latencies. PE 0 makes orders at a steady
 * rate and deals them out by account, so that each account's stay in order. A single PE consumes its own.
 *
 * <p>An order's latency runs from the moment at which it was due, not from when it was sent. Otherwise a producer that
 * was held up would hide the very delays that the tail is to show. {@code nanoTime} is one clock for all PEs of a host.
 */
final class Pipeline {
    private static final String USAGE = """
            usage: shmemrun [-n PES] Pipeline.java [ORDERS [RATE]]
              ORDERS is how many are timed, 1 to 9999999, and 200000 by default.
              RATE is how many are made in a second, 1 to 9999999, and 200000 by default.""";

    private static final int ACCOUNTS = 1000;
    private static final int CLOSING = -1;

    private final Shmem shmem;
    private final int orders;

    /** Untimed orders come first, for the JIT compiler. Their numbers are negative. */
    private final int warmUp;

    /** By order number, on the PE that consumed it, and 0 on the others. */
    private final long[] latencies;

    private long turnover;
    private boolean closed;

    private Pipeline(Shmem shmem, int orders) {
        this.shmem = shmem;
        this.orders = orders;
        warmUp = orders / 2;
        latencies = new long[orders];
    }

    public static void main(String[] args) {
        try (Shmem shmem = Shmem.init()) {
            if (args.length <= 2 && Arrays.stream(args).allMatch(arg -> arg.matches("[1-9]\\d{0,6}"))) {
                int orders = args.length > 0 ? Integer.parseInt(args[0]) : 200_000;
                new Pipeline(shmem, orders).run(args.length > 1 ? Integer.parseInt(args[1]) : 200_000);
            } else if (shmem.myPe() == 0) {
                System.err.println(USAGE);
                shmem.globalExit(2);
            }
        }
    }

    private void run(int rate) {
        Mailbox mailbox = shmem.allocMailbox(this::consume);
        if (shmem.myPe() == 0) {
            produce(mailbox, rate);
        }
        while (!closed) {
            mailbox.receive();
        }
        mailbox.free();

        long total = shmem.world().reduce(Op.SUM, turnover);
        shmem.world().reduce(Op.SUM, latencies);
        if (shmem.myPe() == 0) {
            report(total, rate);
        }
    }

    private void produce(Mailbox mailbox, int rate) {
        long start = System.nanoTime();
        for (int number = -warmUp; number < orders; number++) {
            long due = start + (number + warmUp) * 1_000_000_000L / rate;
            // A poll flushes. So an order leaves at once, but those of a producer that is behind share a batch.
            while (System.nanoTime() < due) {
                mailbox.poll();
            }
            int account = Math.floorMod(number * 7919, ACCOUNTS);
            int consumer = shmem.nPes() == 1 ? 0 : 1 + account % (shmem.nPes() - 1);
            mailbox.to(consumer).putInt(account).putInt(number).putLong(due).send();
        }
        for (int pe = 0; pe < shmem.nPes(); pe++) {
            mailbox.to(pe).putInt(CLOSING).send();
        }
        mailbox.flush();
    }

    private void consume(Mailbox.Message order) {
        if (order.getInt() == CLOSING) {
            closed = true;
            return;
        }
        int number = order.getInt();
        if (number >= 0) {
            turnover += number + 1;
            latencies[number] = System.nanoTime() - order.getLong();
        }
    }

    private void report(long total, int rate) {
        if (total != orders * (orders + 1L) / 2) {
            throw new AssertionError("the consumers' turnover differs from the producer's");
        }
        Arrays.sort(latencies);
        System.out.printf("%d orders at %d a second, each consumed once%n", orders, rate);
        System.out.printf(
                "latency in microseconds: p50 %.2f, p99 %.2f, p99.9 %.2f, max %.2f%n",
                percentile(0.5), percentile(0.99), percentile(0.999), percentile(1));
    }

    private double percentile(double part) {
        return latencies[(int) Math.ceil(part * orders) - 1] / 1e3;
    }
}
