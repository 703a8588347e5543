package org.jshmem.bench.kernels;

import java.util.Arrays;
import java.util.List;
import org.jshmem.DoubleArray;
import org.jshmem.GlobalDoubles;
import org.jshmem.LongArray;
import org.jshmem.Mailbox;
import org.jshmem.RemoteLongs;
import org.jshmem.Shmem;

/**
 * Loops over each call on one element, for the milliseconds given. Every PE then prints the nanoseconds of each loop's
 * best late sweep, from which a PE that the JIT has served badly stands out.
 */
public final class ElementCalls {
    public static final List<String> CALLS = List.of("get_set", "global", "put", "get", "atomic", "on", "send");

    private static long sink;

    private ElementCalls() {}

    public static void main(String[] args) {
        long nanos = Long.parseLong(args[0]) * 1_000_000;
        try (Shmem shmem = Shmem.init()) {
            int n = 99 + args.length; // Not a constant, which a program's sizes seldom are.
            int me = shmem.myPe();
            DoubleArray u = shmem.allocDoubles((long) n * n);
            DoubleArray v = shmem.allocDoubles((long) n * n);
            GlobalDoubles global = shmem.allocGlobalDoubles((long) n * n * shmem.nPes());
            LongArray words = shmem.allocLongs((long) n * n);
            Mailbox mailbox = shmem.allocMailbox(message -> sink += message.getLong());
            long[] best = new long[CALLS.size()];
            Arrays.fill(best, Long.MAX_VALUE);
            for (long begin = System.nanoTime(), now = begin; now - begin < nanos || best[0] == Long.MAX_VALUE; ) {
                boolean late = now - begin > nanos / 2;
                for (int call = 0; call < best.length; call++) {
                    long start = now;
                    switch (call) {
                        case 0 -> relax(u, v, n);
                        case 1 -> scale(global, (int) global.start(), (int) global.end());
                        case 2 -> put(words.on(me), n * n);
                        case 3 -> get(words.on(me), n * n);
                        case 4 -> add(words.on(me), n * n);
                        case 5 -> putOn(words, me, n * n);
                        default -> send(mailbox, me, n * n);
                    }
                    now = System.nanoTime();
                    best[call] = late ? Math.min(best[call], now - start) : best[call];
                }
            }
            mailbox.finish();
            for (int call = 0; call < best.length; call++) {
                System.out.println(CALLS.get(call) + "\t" + best[call]);
            }
        }
    }

    private static void relax(DoubleArray u, DoubleArray v, int n) {
        for (int i = 1; i < n - 1; i++) {
            for (int j = 1; j < n - 1; j++) {
                int p = i * n + j;
                v.set(p, 0.25 * (u.get(p - n) + u.get(p + n) + u.get(p - 1) + u.get(p + 1)));
            }
        }
    }

    private static void scale(GlobalDoubles array, int start, int end) {
        for (int i = start; i < end; i++) {
            array.set(i, 0.5 * array.get(i) + 1);
        }
    }

    private static void put(RemoteLongs remote, int count) {
        for (int i = 0; i < count; i++) {
            remote.put(i, i);
        }
    }

    private static void get(RemoteLongs remote, int count) {
        long sum = 0;
        for (int i = 0; i < count; i++) {
            sum += remote.get(i);
        }
        sink += sum;
    }

    private static void add(RemoteLongs remote, int count) {
        for (int i = 0; i < count; i++) {
            remote.atomicAdd(i, 1);
        }
    }

    private static void putOn(LongArray array, int pe, int count) {
        for (int i = 0; i < count; i++) {
            array.on(pe).put(i, i);
        }
    }

    private static void send(Mailbox mailbox, int pe, int count) {
        for (long i = 0; i < count; i++) {
            mailbox.send(pe, i);
        }
    }
}
