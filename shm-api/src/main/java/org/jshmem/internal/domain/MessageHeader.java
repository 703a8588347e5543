package org.jshmem.internal.domain;

import org.jshmem.internal.element.Element;

/**
 * The word that announces a message of an exchange. Neighbours that make the same calls send each other equal headers.
 *
 * <pre>
 * | 63 .. 56         | 55 .. 36      | 35 .. 32 | 31 .. 0 |
 * | message's number | call's number | type     | fields  |      both numbers wrap
 * </pre>
 */
@SuppressWarnings("EnumOrdinal") // Both sides run the same layout version.
final class MessageHeader {
    private static final int TYPE_SHIFT = 32;
    private static final int CALL_SHIFT = 36;
    private static final int MESSAGE_SHIFT = 56;
    private static final long TYPE_MASK = (1L << (CALL_SHIFT - TYPE_SHIFT)) - 1;
    private static final long CALL_MASK = (1L << (MESSAGE_SHIFT - CALL_SHIFT)) - 1;

    private MessageHeader() {}

    /** A header that lacks only its message's number. */
    static long ofCall(long call, Element element, int fields) {
        return (call & CALL_MASK) << CALL_SHIFT | (long) element.ordinal() << TYPE_SHIFT | fields;
    }

    static long numbered(long call, long message) {
        return message << MESSAGE_SHIFT | call;
    }

    static boolean haveOneNumber(long header, long other) {
        return (header ^ other) >>> MESSAGE_SHIFT == 0;
    }

    /** Returns, for instance, {@code exchange(2 double[]), its call 7 on this domain}. */
    static String describe(long header) {
        Element element = Element.values()[(int) (header >>> TYPE_SHIFT & TYPE_MASK)];
        return "exchange(" + (int) header + " " + element + "[]), its call " + (header >>> CALL_SHIFT & CALL_MASK)
                + " on this domain";
    }
}
