package org.jshmem.internal.file;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The start of a file in NumPy's {@code .npy} format, which {@code numpy.lib.format} defines. The elements follow it.
 *
 * <pre>
 *  0 | \x93NUMPY          |
 *  6 | major | minor      |  1.0, 2.0 or 3.0
 *  8 | length of the text |  little-endian: 2 bytes in version 1, and 4 in the others
 *    | text               |  {'descr': '&lt;f8', 'fortran_order': False, 'shape': (3, 4), }, then spaces and a newline
 * </pre>
 *
 * @param type NumPy's code of the little-endian elements, such as {@code f8}
 * @param count the number of elements, whatever their shape
 * @param bytes the size of the header, at which the elements start
 */
public record NpyHeader(String type, long count, int bytes) {
    /** NumPy's own limit on what it reads. An array of numbers needs about 120 bytes. */
    private static final int MOST_TEXT_BYTES = 10_000;

    private static final int MOST_PREFIX_BYTES = 12;

    /** As much of a file as {@link #parse} can need. */
    public static final int MOST_BYTES = MOST_PREFIX_BYTES + MOST_TEXT_BYTES;

    /** The size of every header that {@link #format} makes. It is NumPy's too, and aligns the elements. */
    public static final int WRITTEN_BYTES = 128;

    private static final String MAGIC = "\u0093NUMPY";
    private static final Set<String> KEYS = Set.of("descr", "fortran_order", "shape");

    /** One entry of the Python dictionary. Every repetition is possessive, so that no text can make it backtrack. */
    private static final Pattern ENTRY = Pattern.compile(
            "\\s*+(['\"])(\\w++)\\1\\s*+:\\s*+('[^']*+'|\"[^\"]*+\"|\\([^()]*+\\)|True|False)\\s*+(?:,\\s*+|$)");

    private static final Pattern STRUCTURED = Pattern.compile("descr['\"]\\s*+:\\s*+\\[");
    private static final Pattern DESCR = Pattern.compile("['\"]([<>|=]?)([A-Za-z][\\w\\[\\]]{0,16})['\"]");

    /** The header of a one-dimensional array, in version 1.0. */
    public static byte[] format(String type, long count) {
        int textBytes = WRITTEN_BYTES - MAGIC.length() - 4;
        String text = "{'descr': '" + (type.equals("i1") ? "|" : "<") + type + "', 'fortran_order': False, 'shape': ("
                + count + ",), }";
        String padding = " ".repeat(textBytes - text.length() - 1);
        return (MAGIC + "\1\0" + (char) textBytes + "\0" + text + padding + "\n").getBytes(ISO_8859_1);
    }

    /**
     * Parses the first {@link #MOST_BYTES} of a file, or all of a shorter one.
     *
     * @throws IOException with the cause and the cure, if they are not the header of little-endian numbers in C order
     */
    public static NpyHeader parse(byte[] start) throws IOException {
        // Version 3 is UTF-8, but only for the names of fields, which are refused anyway.
        String all = new String(start, ISO_8859_1);
        if (!all.startsWith(MAGIC) && !MAGIC.startsWith(all)) {
            throw new IOException(
                    all.startsWith("PK")
                            ? "it is a zip archive, as numpy.savez writes: unzip it, or write it with numpy.save"
                            : "it is not a .npy file, which starts with \\x93NUMPY: write it with save or numpy.save");
        }
        if (start.length < MOST_PREFIX_BYTES) {
            throw cutShort(start.length);
        }
        int major = Byte.toUnsignedInt(start[6]);
        if (major < 1 || major > 3 || start[7] != 0) {
            throw new IOException("its format version is " + major + "." + Byte.toUnsignedInt(start[7])
                    + ", and only 1.0, 2.0 and 3.0 can be read");
        }
        ByteBuffer prefix =
                ByteBuffer.wrap(start).order(ByteOrder.LITTLE_ENDIAN).position(8);
        long textBytes = major == 1 ? prefix.getChar() : Integer.toUnsignedLong(prefix.getInt());
        if (textBytes > MOST_TEXT_BYTES) {
            throw new IOException("its header claims " + textBytes + " bytes, and the limit is " + MOST_TEXT_BYTES);
        }
        int bytes = prefix.position() + (int) textBytes;
        if (start.length < bytes) {
            throw cutShort(start.length);
        }
        Map<String, String> entries = entries(all.substring(prefix.position(), bytes));
        String type = type(entries.getOrDefault("descr", ""));
        checkOrder(entries.getOrDefault("fortran_order", ""));
        return new NpyHeader(type, count(entries.getOrDefault("shape", "")), bytes);
    }

    private static Map<String, String> entries(String text) throws IOException {
        if (STRUCTURED.matcher(text).find()) {
            throw new IOException("its type is structured, with fields: save one field at a time");
        }
        String dictionary = text.strip();
        if (!dictionary.startsWith("{") || !dictionary.endsWith("}")) {
            throw malformed("its text is no dictionary", dictionary);
        }
        if (!text.endsWith("\n")) {
            throw malformed("its text does not end in a newline, as after a copy in text mode", dictionary);
        }
        Map<String, String> entries = new HashMap<>();
        int end = dictionary.length() - 1;
        Matcher entry = ENTRY.matcher(dictionary);
        for (int at = 1; at < end; at = entry.end()) {
            if (!entry.region(at, end).lookingAt() || entries.put(entry.group(2), entry.group(3)) != null) {
                throw malformed("an entry is unreadable or repeated", dictionary.substring(at));
            }
        }
        if (!entries.keySet().equals(KEYS)) {
            throw malformed("its keys are not descr, fortran_order and shape", dictionary);
        }
        return entries;
    }

    private static String type(String descr) throws IOException {
        Matcher parts = DESCR.matcher(descr);
        if (!parts.matches()) {
            throw malformed("its descr is no type", descr);
        }
        String type = parts.group(2);
        if (parts.group(1).equals(">") && !type.equals("i1")) {
            throw new IOException("it is big-endian (" + descr + "): convert it with astype('<" + type + "')");
        }
        return type;
    }

    private static void checkOrder(String fortranOrder) throws IOException {
        if (fortranOrder.equals("True")) {
            throw new IOException("it is in Fortran order: convert it to C order with numpy.ascontiguousarray");
        }
        if (!fortranOrder.equals("False")) {
            throw malformed("its fortran_order is neither True nor False", fortranOrder);
        }
    }

    /** The shape {@code ()} is one number. Python 2 wrote an L after each length. */
    private static long count(String shape) throws IOException {
        String[] lengths = shape.substring(1, shape.length() - 1).split(",", -1);
        int dimensions = lengths[lengths.length - 1].isBlank() ? lengths.length - 1 : lengths.length;
        if (!shape.startsWith("(") || (dimensions == 1 && lengths.length == 1)) {
            throw malformed("its shape is no tuple", shape);
        }
        long count = 1;
        for (int i = 0; i < dimensions; i++) {
            String length = lengths[i].strip();
            if (!length.matches("\\d++L?")) {
                throw malformed("its shape is not made of lengths", shape);
            }
            try {
                count = Math.multiplyExact(count, Long.parseLong(length.replace("L", "")));
            } catch (NumberFormatException | ArithmeticException e) {
                throw malformed("its shape has more than 2^63 elements", shape);
            }
        }
        return count;
    }

    private static IOException cutShort(int bytes) {
        return new IOException("it is cut short: it ends inside its header, after " + bytes + " bytes");
    }

    /** Shows only a short, printable part of what the file holds. */
    private static IOException malformed(String problem, String text) {
        String shown = text.length() > 80 ? text.substring(0, 80) + "..." : text;
        return new IOException("its header is malformed: " + problem + ": " + shown.replaceAll("[^ -~]", "?"));
    }
}
