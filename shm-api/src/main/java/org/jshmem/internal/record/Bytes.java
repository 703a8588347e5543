package org.jshmem.internal.record;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Primitives in a byte array, at any alignment. {@link ComponentsGenerator} calls these methods by name. */
final class Bytes {
    private static final VarHandle SHORT = MethodHandles.byteArrayViewVarHandle(short[].class, ByteOrder.nativeOrder());
    private static final VarHandle INT = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.nativeOrder());
    private static final VarHandle LONG = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());

    private Bytes() {}

    static void put(byte[] to, int at, boolean value) {
        to[at] = (byte) (value ? 1 : 0);
    }

    static void put(byte[] to, int at, byte value) {
        to[at] = value;
    }

    static void put(byte[] to, int at, char value) {
        SHORT.set(to, at, (short) value);
    }

    static void put(byte[] to, int at, short value) {
        SHORT.set(to, at, value);
    }

    static void put(byte[] to, int at, int value) {
        INT.set(to, at, value);
    }

    static void put(byte[] to, int at, long value) {
        LONG.set(to, at, value);
    }

    static void put(byte[] to, int at, float value) {
        INT.set(to, at, Float.floatToRawIntBits(value));
    }

    static void put(byte[] to, int at, double value) {
        LONG.set(to, at, Double.doubleToRawLongBits(value));
    }

    static boolean getBoolean(byte[] from, int at) {
        return from[at] != 0;
    }

    static byte getByte(byte[] from, int at) {
        return from[at];
    }

    static char getChar(byte[] from, int at) {
        return (char) (short) SHORT.get(from, at);
    }

    static short getShort(byte[] from, int at) {
        return (short) SHORT.get(from, at);
    }

    static int getInt(byte[] from, int at) {
        return (int) INT.get(from, at);
    }

    static long getLong(byte[] from, int at) {
        return (long) LONG.get(from, at);
    }

    static float getFloat(byte[] from, int at) {
        return Float.intBitsToFloat((int) INT.get(from, at));
    }

    static double getDouble(byte[] from, int at) {
        return Double.longBitsToDouble((long) LONG.get(from, at));
    }
}
