import org.jshmem.Cmp;
import org.jshmem.LongArray;
import org.jshmem.RemoteLongs;
import org.jshmem.Shmem;
import org.jshmem.SignalOp;

/**
 * Measures latency: the first PE and the last hit a ball to and fro by put-with-signal, and each adds one to it. A
 * single PE plays against itself.
 */
final class PingPong {
    private static final String USAGE = """
            usage: shmemrun [-n PES] PingPong.java [ROUNDS]
              ROUNDS is the number of round trips, 1 to 999999999, and 200000 by default.""";

    /** Two mailboxes. Each has the ball and then its signal in one cache line, so a hit moves just that line. */
    private static final int PING = 0;

    private static final int PONG = 16;

    private final LongArray court;
    private final RemoteLongs server;
    private final RemoteLongs receiver;
    private final boolean serves;
    private final boolean receives;

    private PingPong(Shmem shmem) {
        court = shmem.allocLongs(PONG + 2);
        server = court.on(0);
        receiver = court.on(shmem.nPes() - 1);
        serves = shmem.myPe() == server.pe();
        receives = shmem.myPe() == receiver.pe();
    }

    public static void main(String[] args) {
        try (Shmem shmem = Shmem.init()) {
            if (args.length == 0 || (args.length == 1 && args[0].matches("[1-9]\\d{0,8}"))) {
                new PingPong(shmem).play(args.length == 0 ? 200_000 : Long.parseLong(args[0]));
            } else if (shmem.myPe() == 0) {
                System.err.println(USAGE);
                shmem.globalExit(2);
            }
        }
    }

    private void play(long rounds) {
        if (!serves && !receives) {
            return; // Closing never blocks, so a PE with nothing to do may just leave.
        }
        long warmUp = rounds / 4; // For the JIT compiler.
        for (long round = 1; round <= warmUp; round++) {
            rally(round);
        }
        long start = System.nanoTime();
        for (long round = warmUp + 1; round <= warmUp + rounds; round++) {
            rally(round);
        }
        double oneWay = (System.nanoTime() - start) / (2.0 * rounds);

        if (serves) {
            long hits = court.get(PONG) - 2 * warmUp;
            if (hits != 2 * rounds) {
                throw new AssertionError("the ball was hit " + hits + " times in " + rounds + " rounds");
            }
            System.out.printf("Ping-pong between PE 0 and PE %d: %d hits%n", receiver.pe(), hits);
            System.out.printf("%.1f ns one way%n", oneWay);
        }
    }

    /** Whoever sees a signal also sees the ball that came with it, so no fence is needed. */
    private void rally(long round) {
        if (serves) {
            receiver.putSignal(PING, court.get(PONG) + 1, court, PING + 1, SignalOp.SET, round);
        }
        if (receives) {
            court.waitUntil(PING + 1, Cmp.EQ, round);
            server.putSignal(PONG, court.get(PING) + 1, court, PONG + 1, SignalOp.SET, round);
        }
        if (serves) {
            court.waitUntil(PONG + 1, Cmp.EQ, round);
        }
    }
}
