package org.jshmem.bench.messages;

import static org.jshmem.bench.harness.Workload.Shape.TOGETHER;
import static org.jshmem.bench.harness.Workload.check;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import org.jshmem.bench.harness.Pe;
import org.jshmem.bench.harness.Workload;

/**
 * What all carriers of messages send and check. A small message is four longs that count up from its number. A large
 * one is copied from an array and to another, and has its number at both ends. Each carrier has loops of its own, so
 * that the JIT sees one type at each call.
 */
public abstract class Traffic {
    public static final int SMALL_BYTES = 32;
    public static final int LARGE_BYTES = 1024;

    private static final VarHandle LONG = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());

    final Pe pe;
    final byte[] large = new byte[LARGE_BYTES];

    private final byte[] small = new byte[SMALL_BYTES];

    /** The messages that this PE has checked. */
    long received;

    Traffic(Pe pe) {
        this.pe = pe;
    }

    /** PE 0's part and PE 1's. Other PEs have none. */
    final Workload between(Workload.Batch first, Workload.Batch second, boolean answered) {
        Workload.Batch mine = pe.me == 0 ? first : pe.me == 1 ? second : (_, _) -> {};
        return new Workload(TOGETHER, mine, done -> received == (pe.me == 1 || (pe.me == 0 && answered) ? done : 0));
    }

    final byte[] numberedSmall(long number) {
        LONG.set(small, 0, number);
        LONG.set(small, 8, number + 1);
        LONG.set(small, 16, number + 2);
        LONG.set(small, 24, number + 3);
        return small;
    }

    final void checkSmall(long a, long b, long c, long d) {
        long number = received++;
        check(a == number && b == number + 1 && c == number + 2 && d == number + 3);
    }

    final byte[] numberedLarge(long number) {
        LONG.set(large, 0, number);
        LONG.set(large, LARGE_BYTES - Long.BYTES, number);
        return large;
    }

    final void checkLarge() {
        long number = received++;
        check((long) LONG.get(large, 0) == number && (long) LONG.get(large, LARGE_BYTES - Long.BYTES) == number);
    }

    /** Spins with no pause, which is fastest, unless the other PE may need this CPU. */
    final void idle() {
        if (pe.count > 2) {
            Thread.yield();
        }
    }
}
