package org.jshmem.bench.workloads;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.LongFunction;
import org.jshmem.Cmp;
import org.jshmem.IntArray;
import org.jshmem.LongArray;
import org.jshmem.Op;
import org.jshmem.Shmem;
import org.jshmem.ShortArray;
import org.jshmem.SignalOp;
import org.jshmem.StoreCounter;
import org.jshmem.SymmetricArray;
import org.jshmem.Team;

/**
 * Uses every type, operator and kind of buffer, so that the JIT's profiles of the library are those of a large
 * program and not of one loop. Reflection stands in for six typed copies of the same calls.
 */
public final class ProfileMixer {
    private static final int LENGTH = 16;
    private static final List<Op> FLOATING = List.of(Op.SUM, Op.PROD, Op.MIN, Op.MAX, Op.COMPLEX_PROD);
    private static final List<Op> INTEGRAL =
            List.of(Op.SUM, Op.PROD, Op.MIN, Op.MAX, Op.AND, Op.OR, Op.XOR, Op.MIN_UNSIGNED, Op.MAX_UNSIGNED);
    private static final List<Op> ATOMIC = List.of(Op.SUM, Op.MIN, Op.MAX, Op.AND, Op.OR, Op.XOR);

    private final Shmem shmem;
    private final Team world;
    private final StoreCounter counter;
    private final List<MemorySegment> segments;
    private final List<Runnable> calls = new ArrayList<>();
    private final List<Runnable> frees = new ArrayList<>();

    private ProfileMixer(Shmem shmem) {
        this.shmem = shmem;
        this.world = shmem.world();
        this.counter = shmem.allocStoreCounter();
        this.segments = List.of(
                Arena.ofAuto().allocate(LENGTH, Long.BYTES),
                MemorySegment.ofArray(new byte[LENGTH]),
                MemorySegment.ofArray(new long[LENGTH / Long.BYTES]));
        frees.add(counter::free);
    }

    /** Collective. */
    public static void run(Shmem shmem, int rounds) {
        ProfileMixer mixer = new ProfileMixer(shmem);
        int next = (shmem.myPe() + 1) % shmem.nPes();
        mixer.addType(shmem::allocBytes, array -> array.on(next), byte.class, INTEGRAL);
        mixer.addType(shmem::allocShorts, array -> array.on(next), short.class, INTEGRAL);
        mixer.addType(shmem::allocInts, array -> array.on(next), int.class, INTEGRAL);
        mixer.addType(shmem::allocLongs, array -> array.on(next), long.class, INTEGRAL);
        mixer.addType(shmem::allocFloats, array -> array.on(next), float.class, FLOATING);
        mixer.addType(shmem::allocDoubles, array -> array.on(next), double.class, FLOATING);
        mixer.addWaits();
        for (int round = 0; round < rounds; round++) {
            mixer.calls.forEach(Runnable::run);
        }
        shmem.barrierAll();
        mixer.frees.forEach(Runnable::run);
    }

    private <A extends SymmetricArray<A>> void addType(
            LongFunction<A> allocator, Function<A, Object> onNext, Class<?> type, List<Op> ops) {
        A target = allocate(allocator, 2 * LENGTH);
        A buffer = allocate(allocator, LENGTH).slice(0, LENGTH / 2);
        LongArray signals = allocate(shmem::allocLongs, LENGTH);
        Object remote = onNext.apply(target);
        Object javaArray = Array.newInstance(type, LENGTH / 2);
        List<Object> arguments = List.of(javaArray, buffer, signals, counter);
        List<Op> atomicOps = ops.stream().filter(ATOMIC::contains).toList();
        for (Method method : remote.getClass().getMethods()) {
            if (method.getName().matches("(get|put|store|atomic).*") && method.getParameterCount() > 0) {
                addEveryForm(remote, method, arguments, atomicOps);
            }
        }
        for (Method method : target.getClass().getMethods()) {
            if (method.getName().matches("get|set|fill")) {
                addEveryForm(buffer, method, List.of(Array.newInstance(type, 2)), List.of());
            } else if (method.getName().matches("gather|scatter")) {
                calls.add(call(target, method, new int[2], new long[2], javaArray, 2));
            } else if (method.getName().equals("atomicUpdate")) {
                atomicOps.forEach(op -> calls.add(call(target, method, op, new int[2], new long[2], javaArray, 2)));
            }
        }
        addCollectives(allocator, javaArray, ops);
    }

    private <A extends SymmetricArray<A>> void addCollectives(
            LongFunction<A> allocator, Object javaArray, List<Op> ops) {
        A source = allocate(allocator, 2L * world.nPes());
        A dest = allocate(allocator, source.length() * world.nPes());
        calls.add(() -> {
            world.broadcast(dest, source, 0);
            world.fcollect(dest, source);
            world.collect(dest, source);
            world.alltoall(dest, source);
            world.alltoallStrided(dest, source, 1, 2, 1);
        });
        for (Op op : ops) {
            calls.add(() -> world.reduce(op, dest, source));
            calls.add(call(world, teamMethod("reduce", Op.class, javaArray.getClass()), op, javaArray));
        }
        calls.add(() -> world.inclusiveScan(Op.SUM, dest, source));
        calls.add(() -> world.exclusiveScan(Op.SUM, dest, source));
        calls.add(call(world, teamMethod("broadcast", javaArray.getClass(), int.class), javaArray, 0));
        calls.add(call(world, teamMethod("collect", javaArray.getClass()), javaArray));
    }

    /** The waits, with every comparison, and the collectives on scalars. */
    private void addWaits() {
        ShortArray shorts = allocate(shmem::allocShorts, 1);
        IntArray ints = allocate(shmem::allocInts, 1);
        LongArray longs = allocate(shmem::allocLongs, 1);
        shorts.set(0, (short) 1);
        ints.set(0, 1);
        longs.set(0, 1);
        for (Cmp cmp : Cmp.values()) {
            // One of these satisfies any comparison with 1.
            for (short value : new short[] {0, 1, 2}) {
                if (longs.test(0, cmp, value)) {
                    calls.add(() -> {
                        shorts.waitUntil(0, cmp, value);
                        ints.waitUntil(0, cmp, value);
                        longs.waitUntil(0, cmp, value);
                    });
                }
            }
        }
        INTEGRAL.forEach(op -> calls.add(() -> world.reduce(op, 1L)));
        FLOATING.stream().filter(INTEGRAL::contains).forEach(op -> calls.add(() -> world.reduce(op, 1.0)));
        calls.add(() -> {
            world.reduce(Op.AND, true);
            world.inclusiveScan(Op.SUM, 1L);
            world.exclusiveScan(Op.SUM, 1.0);
            world.broadcast(1, 0);
            world.fcollect(1.0);
            world.sync();
        });
    }

    /** Adds a call for each operator or kind of segment that the method takes. Every number is 1. */
    private void addEveryForm(Object receiver, Method method, List<Object> arguments, List<Op> ops) {
        List<Class<?>> types = List.of(method.getParameterTypes());
        List<?> forms = List.of(method);
        if (types.contains(Op.class)) {
            forms = ops;
        } else if (types.contains(SignalOp.class)) {
            forms = List.of(SignalOp.values());
        } else if (types.contains(MemorySegment.class)) {
            forms = segments;
        }
        for (Object form : forms) {
            List<Object> choices = new ArrayList<>(arguments);
            choices.add(form);
            Object[] values = types.stream()
                    .map(type -> type.isPrimitive()
                            ? (Object) (byte) 1
                            : choices.stream()
                                    .filter(type::isInstance)
                                    .findFirst()
                                    .orElseThrow(() -> new IllegalStateException("no " + type + " for " + method)))
                    .toArray();
            calls.add(call(receiver, method, values));
        }
    }

    private <A extends SymmetricArray<A>> A allocate(LongFunction<A> allocator, long length) {
        A array = allocator.apply(length);
        frees.add(array::free);
        return array;
    }

    private static Method teamMethod(String name, Class<?>... types) {
        return Arrays.stream(Team.class.getMethods())
                .filter(method -> method.getName().equals(name) && Arrays.equals(method.getParameterTypes(), types))
                .findFirst()
                .orElseThrow();
    }

    private static Runnable call(Object receiver, Method method, Object... arguments) {
        return () -> {
            try {
                method.invoke(receiver, arguments);
            } catch (ReflectiveOperationException e) {
                throw new IllegalStateException("could not call " + method, e);
            }
        };
    }
}
