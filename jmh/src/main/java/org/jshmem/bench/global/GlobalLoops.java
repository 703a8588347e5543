package org.jshmem.bench.global;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.LongSupplier;
import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;
import org.jshmem.GlobalLongs;
import org.jshmem.bench.harness.Pe;
import org.jshmem.bench.harness.Workload;

/** Passes of PE 0 over all shares of a global array, each beside the same lines on a Java array. */
public enum GlobalLoops {
    GET,
    GET_RANDOM,
    SET,
    SET_RANDOM,
    ATOMIC_ADD,
    ATOMIC_ADD_RANDOM;

    private static final int LENGTH = 4096;
    private static final VarHandle LONGS = MethodHandles.arrayElementVarHandle(long[].class);

    public Workload onGlobalArray(Pe pe) {
        GlobalLongs array = pe.shmem.allocGlobalLongs(LENGTH);
        pe.atEnd(array::free);
        array.fill(1);
        int[] order = shuffled();
        int length = (int) array.length();
        LongUnaryOperator pass = switch (this) {
            case GET -> _ -> sum(array, length);
            case GET_RANDOM -> _ -> sum(array, order);
            case SET -> value -> set(array, length, value);
            case SET_RANDOM -> value -> set(array, order, value);
            case ATOMIC_ADD -> _ -> add(array, length);
            case ATOMIC_ADD_RANDOM -> _ -> add(array, order);
        };
        return passes(
                pe, pass, () -> LongStream.range(0, LENGTH).map(array::get).sum());
    }

    public Workload onJavaArray(Pe pe) {
        long[] array = new long[LENGTH];
        Arrays.fill(array, 1);
        int[] order = shuffled();
        int length = array.length;
        LongUnaryOperator pass = switch (this) {
            case GET -> _ -> sum(array, length);
            case GET_RANDOM -> _ -> sum(array, order);
            case SET -> value -> set(array, length, value);
            case SET_RANDOM -> value -> set(array, order, value);
            case ATOMIC_ADD -> _ -> add(array, length);
            case ATOMIC_ADD_RANDOM -> _ -> add(array, order);
        };
        return passes(pe, pass, () -> Arrays.stream(array).sum());
    }

    /** A pass is given its number, from 1, and returns how many elements it has reached. */
    private Workload passes(Pe pe, LongUnaryOperator pass, LongSupplier total) {
        return new Workload(
                Workload.Shape.ALONE,
                (first, n) -> {
                    for (int i = 1; i <= n; i++) {
                        Workload.check(pass.applyAsLong(first + i) == LENGTH);
                    }
                },
                done -> pe.me != 0 || total.getAsLong() == totalAfter(done));
    }

    private long totalAfter(long passes) {
        return switch (this) {
            case GET, GET_RANDOM -> LENGTH;
            case SET, SET_RANDOM -> passes * LENGTH + LENGTH * (LENGTH - 1L) / 2;
            case ATOMIC_ADD, ATOMIC_ADD_RANDOM -> (1 + passes) * LENGTH;
        };
    }

    private static int[] shuffled() {
        return new SplittableRandom(1).ints(0, LENGTH).distinct().limit(LENGTH).toArray();
    }

    private static long sum(GlobalLongs array, int length) {
        long sum = 0;
        for (int i = 0; i < length; i++) {
            sum += array.get(i);
        }
        return sum;
    }

    private static long sum(long[] array, int length) {
        long sum = 0;
        for (int i = 0; i < length; i++) {
            sum += array[i];
        }
        return sum;
    }

    private static long sum(GlobalLongs array, int[] order) {
        long sum = 0;
        for (int index : order) {
            sum += array.get(index);
        }
        return sum;
    }

    private static long sum(long[] array, int[] order) {
        long sum = 0;
        for (int index : order) {
            sum += array[index];
        }
        return sum;
    }

    private static long set(GlobalLongs array, int length, long value) {
        for (int i = 0; i < length; i++) {
            array.set(i, value + i);
        }
        return length;
    }

    private static long set(long[] array, int length, long value) {
        for (int i = 0; i < length; i++) {
            array[i] = value + i;
        }
        return length;
    }

    private static long set(GlobalLongs array, int[] order, long value) {
        for (int index : order) {
            array.set(index, value + index);
        }
        return order.length;
    }

    private static long set(long[] array, int[] order, long value) {
        for (int index : order) {
            array[index] = value + index;
        }
        return order.length;
    }

    private static long add(GlobalLongs array, int length) {
        for (int i = 0; i < length; i++) {
            array.atomicAdd(i, 1);
        }
        return length;
    }

    private static long add(long[] array, int length) {
        for (int i = 0; i < length; i++) {
            long _ = (long) LONGS.getAndAdd(array, i, 1L);
        }
        return length;
    }

    private static long add(GlobalLongs array, int[] order) {
        for (int index : order) {
            array.atomicAdd(index, 1);
        }
        return order.length;
    }

    private static long add(long[] array, int[] order) {
        for (int index : order) {
            long _ = (long) LONGS.getAndAdd(array, index, 1L);
        }
        return order.length;
    }
}
