package org.jshmem.profile;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Locale;

/** How the page writes quantities. */
final class Units {
    private static final MathContext THREE_DIGITS = new MathContext(3);

    private Units() {}

    static String time(long nanos) {
        return scaled(nanos, 1000, "ns", "µs", "ms", "s");
    }

    static String bytes(long bytes) {
        return scaled(bytes, 1024, "B", "KiB", "MiB", "GiB", "TiB", "PiB");
    }

    static String count(long count) {
        return String.format(Locale.ROOT, "%,d", count);
    }

    /** A part of a whole, for a style sheet. */
    static String percent(long part, long whole) {
        return String.format(Locale.ROOT, "%.2f%%", whole == 0 ? 0 : 100.0 * part / whole);
    }

    private static String scaled(long value, int step, String... units) {
        double scaled = (double) value;
        int unit = 0;
        for (; scaled >= step && unit < units.length - 1; unit++) {
            scaled /= step;
        }
        return new BigDecimal(scaled, THREE_DIGITS).stripTrailingZeros().toPlainString() + " " + units[unit];
    }
}
