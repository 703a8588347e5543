package org.jshmem.heap.job;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Byte counts: reading them as users write them, showing them, and rounding them. */
public final class Sizes {
    public static final long KIB = 1L << 10;
    public static final long MIB = 1L << 20;
    public static final long GIB = 1L << 30;

    private Sizes() {}

    /**
     * Reads a size in the notation of {@code SHMEM_SYMMETRIC_SIZE}: an integer or a floating-point number, such as
     * {@code 1.5} or {@code 1e9}, and perhaps a unit. As the standard says, whatever follows the unit is ignored.
     *
     * @throws IllegalArgumentException if the text is not a size
     */
    public static long parse(String text) {
        Matcher size = Pattern.compile("(?is)\\+?((?:\\d+\\.?\\d*|\\.\\d+)(?:e[+-]?\\d{1,3})?)(?:([kmgt]).*)?")
                .matcher(text.strip());
        if (!size.matches()) {
            throw new IllegalArgumentException(
                    "'" + text + "' is not a size: give a number of bytes, or one such as 512k, 64M or 1.5G");
        }
        String unit = size.group(2);
        int power = unit == null ? 0 : "kmgt".indexOf(unit.toLowerCase(Locale.ROOT)) + 1;
        BigDecimal bytes = new BigDecimal(size.group(1))
                .multiply(BigDecimal.valueOf(1L << (10 * power)))
                .setScale(0, RoundingMode.CEILING);
        if (bytes.compareTo(BigDecimal.valueOf(Long.MAX_VALUE)) > 0) {
            throw new IllegalArgumentException("'" + text + "' is too large a size: keep it under 2^63 bytes");
        }
        return bytes.longValue();
    }

    /** Returns, for instance, {@code 33554432 bytes (32 MiB)}. */
    public static String show(long bytes) {
        if (bytes < KIB) {
            return bytes + " bytes";
        }
        int power = (Long.SIZE - 1 - Long.numberOfLeadingZeros(bytes)) / 10;
        long tenths = Math.round(10.0 * bytes / (1L << (10 * power)));
        String number = tenths / 10 + (tenths % 10 == 0 ? "" : "." + tenths % 10);
        return bytes + " bytes (" + number + " " + "KMGTPE".charAt(power - 1) + "iB)";
    }

    /** Rounds up to a multiple of a power of two. */
    public static long alignUp(long value, long alignment) {
        return (value + alignment - 1) & -alignment;
    }

    /** Rounds down to a multiple of a power of two. */
    public static long alignDown(long value, long alignment) {
        return value & -alignment;
    }
}
