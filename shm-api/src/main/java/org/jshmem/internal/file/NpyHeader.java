package org.jshmem.internal.file;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jshmem.internal.grid.Box;
import org.jshmem.internal.grid.Layout;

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
 * @param order of the bytes within a number
 * @param fortranOrder whether the first axis varies fastest in the file, rather than the last
 * @param shape the extents as NumPy counts them, a complex value as one
 * @param bytes the size of the header, at which the numbers start
 */
public record NpyHeader(NpyType type, ByteOrder order, boolean fortranOrder, List<Long> shape, int bytes) {
    /** NumPy's own limit on what it reads. An array of numbers needs about 120 bytes. */
    private static final int MOST_TEXT_BYTES = 10_000;

    private static final int MOST_PREFIX_BYTES = 12;

    /** NumPy's own limit. */
    private static final int MOST_AXES = 64;

    /** As much of a file as {@link #parse} can need. */
    private static final int MOST_BYTES = MOST_PREFIX_BYTES + MOST_TEXT_BYTES;

    /** The size of every header that {@link #format} makes. It aligns the elements, and has room for six axes. */
    public static final int WRITTEN_BYTES = 128;

    private static final String MAGIC = "\u0093NUMPY";
    private static final Set<String> KEYS = Set.of("descr", "fortran_order", "shape");

    /** One entry of the Python dictionary. Every repetition is possessive, so that no text can make it backtrack. */
    private static final Pattern ENTRY = Pattern.compile(
            "\\s*+(['\"])(\\w++)\\1\\s*+:\\s*+('[^']*+'|\"[^\"]*+\"|\\([^()]*+\\)|True|False)\\s*+(?:,\\s*+|$)");

    private static final Pattern STRUCTURED = Pattern.compile("descr['\"]\\s*+:\\s*+\\[");
    private static final Pattern DESCR = Pattern.compile("['\"]([<>|=]?)([A-Za-z][\\w\\[\\]]{0,16})['\"]");

    /** The header of a little-endian array in C order, in version 1.0. */
    public static byte[] format(NpyType type, long... shape) {
        int textBytes = WRITTEN_BYTES - MAGIC.length() - 4;
        String text = "{'descr': '" + (type.shift == 0 ? "|" : "<") + type.code + "', 'fortran_order': False, 'shape': "
                + tuple(shape) + ", }";
        String padding = " ".repeat(textBytes - text.length() - 1);
        return (MAGIC + "\1\0" + (char) textBytes + "\0" + text + padding + "\n").getBytes(ISO_8859_1);
    }

    /** A shape as Python writes it. */
    static String tuple(long[] shape) {
        StringJoiner text = new StringJoiner(", ", "(", shape.length == 1 ? ",)" : ")");
        for (long extent : shape) {
            text.add(Long.toString(extent));
        }
        return text.toString();
    }

    /** Reads the header of a file that has just been opened. */
    static NpyHeader read(FileChannel file) throws IOException {
        return parse(Channels.newInputStream(file).readNBytes(MOST_BYTES));
    }

    /** The shape of the elements that the file loads as. A complex value's two parts are one more axis. */
    long[] loadedShape() {
        long[] extents = new long[shape.size() + (type.isComplex() ? 1 : 0)];
        for (int axis = 0; axis < extents.length; axis++) {
            extents[axis] = axis < shape.size() ? shape.get(axis) : 2;
        }
        return extents;
    }

    /** The number of those elements. */
    public long count() {
        return Box.whole(loadedShape()).points();
    }

    /** Where the points of the {@link #loadedShape} lie among the file's numbers. */
    Layout layout() {
        if (!fortranOrder) {
            return Layout.dense(loadedShape());
        }
        long[] strides = new long[loadedShape().length];
        Arrays.fill(strides, 1); // The parts of a complex value lie side by side in either order.
        long stride = type.isComplex() ? 2 : 1;
        for (int axis = 0; axis < shape.size(); axis++) {
            strides[axis] = stride;
            stride *= shape.get(axis);
        }
        return new Layout(0, strides);
    }

    /** Refuses a file of any other size than this header describes. */
    void checkSize(long size) throws IOException {
        BigInteger described = BigInteger.valueOf(count()).shiftLeft(type.shift).add(BigInteger.valueOf(bytes));
        int excess = BigInteger.valueOf(size).compareTo(described);
        if (excess != 0) {
            throw new IOException((excess < 0 ? "it is cut short" : "more follows its array") + ": it has " + size
                    + " bytes, but its header describes " + described);
        }
    }

    /**
     * Parses the first {@link #MOST_BYTES} of a file, or all of a shorter one.
     *
     * @throws IOException with the cause and the cure, if they are not the header of an array of numbers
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
        String descr = entries.getOrDefault("descr", "");
        Matcher orderAndCode = DESCR.matcher(descr);
        if (!orderAndCode.matches()) {
            throw malformed("its descr is no type", descr);
        }
        NpyType type = NpyType.of(orderAndCode.group(2));
        return new NpyHeader(
                type,
                orderAndCode.group(1).equals(">") ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN,
                isFortranOrder(entries.getOrDefault("fortran_order", "")),
                shape(entries.getOrDefault("shape", ""), type),
                bytes);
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

    private static boolean isFortranOrder(String value) throws IOException {
        if (!value.equals("True") && !value.equals("False")) {
            throw malformed("its fortran_order is neither True nor False", value);
        }
        return value.equals("True");
    }

    /** The shape {@code ()} is one number. Python 2 wrote an L after each length. */
    private static List<Long> shape(String shape, NpyType type) throws IOException {
        String[] lengths = shape.substring(1, shape.length() - 1).split(",", -1);
        int dimensions = lengths[lengths.length - 1].isBlank() ? lengths.length - 1 : lengths.length;
        if (!shape.startsWith("(") || (dimensions == 1 && lengths.length == 1)) {
            throw malformed("its shape is no tuple", shape);
        }
        if (dimensions > MOST_AXES) {
            throw malformed("its shape has more than " + MOST_AXES + " axes", shape);
        }
        List<Long> extents = new ArrayList<>();
        long count = type.isComplex() ? 2 : 1;
        for (int i = 0; i < dimensions; i++) {
            String length = lengths[i].strip();
            if (!length.matches("\\d++L?")) {
                throw malformed("its shape is not made of lengths", shape);
            }
            try {
                extents.add(Long.parseLong(length.replace("L", "")));
                count = Math.multiplyExact(count, extents.getLast());
            } catch (NumberFormatException | ArithmeticException e) {
                throw malformed("its shape has more than 2^63 elements", shape);
            }
        }
        return List.copyOf(extents);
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
