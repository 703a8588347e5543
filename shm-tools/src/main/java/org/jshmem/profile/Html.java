package org.jshmem.profile;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Locale;

/** How the page writes text and quantities. */
final class Html {
    private static final MathContext THREE_DIGITS = new MathContext(3);

    private Html() {}

    /** Keeps a text a text, between tags and in a quoted attribute. */
    static String escape(String text) {
        return text.replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;")
                .replace("\"", "&quot;")
                .replace("'", "&#39;");
    }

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
    static String percent(double part, double whole) {
        return String.format(Locale.ROOT, "%.2f%%", whole == 0 ? 0 : 100 * part / whole);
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
