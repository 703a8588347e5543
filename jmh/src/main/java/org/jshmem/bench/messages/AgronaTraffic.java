package org.jshmem.bench.messages;

import java.util.List;
import org.agrona.MutableDirectBuffer;
import org.agrona.concurrent.MessageHandler;
import org.agrona.concurrent.UnsafeBuffer;
import org.agrona.concurrent.ringbuffer.OneToOneRingBuffer;
import org.agrona.concurrent.ringbuffer.RingBufferDescriptor;
import org.jshmem.LongArray;
import org.jshmem.bench.harness.Pe;
import org.jshmem.bench.harness.Workload;

/** {@link Traffic} through Agrona's one-to-one rings. They lie in the symmetric heap, which has huge pages. */
public final class AgronaTraffic extends Traffic {
    /** What Agrona needs, and its advice for speed. Aeron is built on it. */
    public static final List<String> JVM_OPTIONS = List.of(
            "--add-opens=java.base/jdk.internal.misc=ALL-UNNAMED",
            "--add-opens=java.base/java.util.zip=ALL-UNNAMED",
            "-Dagrona.disable.bounds.checks=true");

    private static final int RING_BYTES = Integer.getInteger("ring", 1 << 18);
    private static final int TYPE = 1;

    private final OneToOneRingBuffer in;
    private final OneToOneRingBuffer out;
    private final MessageHandler handler;

    private AgronaTraffic(Pe pe, boolean small) {
        super(pe);
        int bytes = RING_BYTES + RingBufferDescriptor.TRAILER_LENGTH;
        LongArray rings = pe.longs(bytes / Long.BYTES);
        in = new OneToOneRingBuffer(new UnsafeBuffer(rings.segment().address(), bytes));
        out = new OneToOneRingBuffer(
                new UnsafeBuffer(rings.on(pe.me == 0 ? 1 : 0).segment().address(), bytes));
        handler = small ? (_, buffer, at, _) -> readSmall(buffer, at) : (_, buffer, at, _) -> readLarge(buffer, at);
    }

    public static Workload roundTrip(Pe pe) {
        AgronaTraffic traffic = new AgronaTraffic(pe, true);
        return traffic.between(traffic::ping, traffic::pong, true);
    }

    public static Workload smallRate(Pe pe) {
        AgronaTraffic traffic = new AgronaTraffic(pe, true);
        return traffic.between(traffic::streamSmall, traffic::consume, false);
    }

    public static Workload largeRate(Pe pe) {
        AgronaTraffic traffic = new AgronaTraffic(pe, false);
        return traffic.between(traffic::streamLarge, traffic::consume, false);
    }

    private void ping(long first, int n) {
        for (long i = first; i < first + n; i++) {
            sendSmall(i);
            pollUntil(i + 1);
        }
    }

    private void pong(long first, int n) {
        for (long i = first; i < first + n; i++) {
            pollUntil(i + 1);
            sendSmall(i);
        }
    }

    private void streamSmall(long first, int n) {
        for (int i = 0; i < n; i++) {
            sendSmall(first + i);
        }
    }

    private void streamLarge(long first, int n) {
        for (int i = 0; i < n; i++) {
            int at = claim(LARGE_BYTES);
            out.buffer().putBytes(at, numberedLarge(first + i));
            out.commit(at);
        }
    }

    private void consume(long first, int n) {
        pollUntil(first + n);
    }

    private void pollUntil(long count) {
        while (received < count) {
            if (in.read(handler) == 0) {
                idle();
            }
        }
    }

    private void sendSmall(long i) {
        int at = claim(SMALL_BYTES);
        MutableDirectBuffer buffer = out.buffer();
        buffer.putLong(at, i);
        buffer.putLong(at + 8, i + 1);
        buffer.putLong(at + 16, i + 2);
        buffer.putLong(at + 24, i + 3);
        out.commit(at);
    }

    private int claim(int bytes) {
        int at;
        while ((at = out.tryClaim(TYPE, bytes)) < 0) {
            idle();
        }
        return at;
    }

    private void readSmall(MutableDirectBuffer buffer, int at) {
        checkSmall(buffer.getLong(at), buffer.getLong(at + 8), buffer.getLong(at + 16), buffer.getLong(at + 24));
    }

    private void readLarge(MutableDirectBuffer buffer, int at) {
        buffer.getBytes(at, large);
        checkLarge();
    }
}
