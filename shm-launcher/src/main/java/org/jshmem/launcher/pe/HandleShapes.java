package org.jshmem.launcher.pe;

import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.LongBinaryOperator;
import java.util.function.LongFunction;
import java.util.function.ToLongFunction;

/**
 * Puts into an AOT cache the classes that {@code java.lang.foreign} would otherwise generate at every start.
 *
 * <p>The JDK generates a class for each shape of method that a method handle calls, at about a millisecond each. The
 * shape is the kind of call, and which parameters are references (L) or longs (J). A cache keeps only the shapes that
 * its lambdas need, so here is a lambda of each shape that the first native call and the first access to a segment
 * ask for. None is ever called. {@code -Djava.lang.invoke.MethodHandle.TRACE_RESOLVE=true} lists those still missing.
 */
public class HandleShapes {
    interface J4 {
        long call(long a, long b, long c, long d);
    }

    interface Ljl {
        void call(Object a, long b, Object c);
    }

    interface L4 {
        Object call(HandleShapes a, Object b, Object c, Object d);
    }

    interface L2J7 {
        long call(Object a, Object b, long c, long d, long e, long f, long g, long h, long i);
    }

    interface J8 {
        long call(long a, long b, long c, long d, long e, long f, long g, long h);
    }

    private HandleShapes() {}

    /** For the launcher, which makes no native call. */
    public static List<Object> ofSegments() {
        return List.of(
                (ToLongFunction<Object>) _ -> 0,
                (LongFunction<Object>) _ -> "",
                (LongBinaryOperator) (_, _) -> 0,
                (J4) (_, _, _, _) -> 0,
                (Ljl) (_, _, _) -> {},
                (BiFunction<Long, Long, Object>) MemorySegment.NULL::asSlice,
                (BiFunction<Long, MemoryLayout, Object>) MemorySegment.NULL::asSlice);
    }

    static List<Object> ofNativeCalls() {
        return new HandleShapes().withReceiver();
    }

    /** A lambda that uses {@code this} is a private instance method, which is a kind of call of its own. */
    private List<Object> withReceiver() {
        return List.of(
                (Consumer<Object>) _ -> {},
                (L4) HandleShapes::virtual,
                (L2J7) (_, _, _, _, _, _, _, _, _) -> 0,
                (L2J7) (_, _, _, _, _, _, _, _, _) -> hashCode(),
                (J8) (_, _, _, _, _, _, _, _) -> hashCode());
    }

    /** Neither this method nor its class is final, or the call would not be virtual. */
    Object virtual(Object a, Object b, Object c) {
        return this;
    }
}
