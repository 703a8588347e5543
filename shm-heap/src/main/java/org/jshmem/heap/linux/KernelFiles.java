package org.jshmem.heap.linux;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;

/** Reads the text files of {@code /proc} and {@code /sys}. A container may hide any of them, so none is required. */
final class KernelFiles {
    private final File root;

    KernelFiles(File root) {
        this.root = root;
    }

    File file(String path) {
        return new File(root, path);
    }

    /** Returns "" for a missing file. Uses a stream, because an interrupt would close a channel. */
    String read(String path) {
        try (FileInputStream in = new FileInputStream(file(path))) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            return "";
        }
    }

    /** The number that a file starts with. */
    long number(String path, long otherwise) {
        return numberAfter(read(path), "", otherwise);
    }

    /** The rest of the first line that starts with the key, without spaces around it; "" if there is no such line. */
    static String valueOf(String text, String key) {
        int start = "\n".concat(text).indexOf("\n".concat(key));
        if (start < 0) {
            return "";
        }
        int end = text.indexOf('\n', start);
        return text.substring(start + key.length(), end < 0 ? text.length() : end)
                .strip();
    }

    /** The number after the key that starts a line; the default if there is no such line, or a word such as "max". */
    static long numberAfter(String text, String key, long otherwise) {
        String value = valueOf(text, key);
        int end = 0;
        while (end < value.length() && Character.isDigit(value.charAt(end))) {
            end++;
        }
        long number = end == 0 ? otherwise : Long.parseUnsignedLong(value, 0, end, 10);
        return number < 0 ? otherwise : number;
    }
}
