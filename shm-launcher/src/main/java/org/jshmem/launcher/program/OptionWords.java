package org.jshmem.launcher.program;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jshmem.launcher.exit.StartException;

/** Reads JVM options as {@code java} does: from variables, and from the files that other options name. */
final class OptionWords {
    private static final String OPTIONS_FILE = "-XX:VMOptionsFile=";
    private static final String FLAGS_FILE = "-XX:Flags=";

    /** The options whose value may be the next word, each with the spelling that takes an equals sign. */
    private static final Map<String, String> TAKE_A_VALUE = Map.ofEntries(
            Map.entry("-cp", "--class-path"),
            Map.entry("-classpath", "--class-path"),
            Map.entry("--class-path", "--class-path"),
            Map.entry("-p", "--module-path"),
            Map.entry("--module-path", "--module-path"),
            Map.entry("--upgrade-module-path", "--upgrade-module-path"),
            Map.entry("--add-modules", "--add-modules"),
            Map.entry("--limit-modules", "--limit-modules"),
            Map.entry("--add-exports", "--add-exports"),
            Map.entry("--patch-module", "--patch-module"),
            Map.entry("--source", "--source"));

    private OptionWords() {}

    /** Replaces each file of options by its words, and joins an option and its value into {@code --name=value}. */
    static List<String> expand(List<String> words, WorkingFolder folder) {
        List<String> flat = new ArrayList<>();
        for (String word : words) {
            for (String inner : word.startsWith("@") ? read(word, "@", true, folder) : List.of(word)) {
                if (inner.startsWith(OPTIONS_FILE)) {
                    flat.addAll(read(inner, OPTIONS_FILE, false, folder));
                } else if (inner.startsWith(FLAGS_FILE)) {
                    for (String flag : read(inner, FLAGS_FILE, true, folder)) {
                        flat.add("-XX:" + flag);
                    }
                    flat.add(inner);
                } else {
                    flat.add(inner);
                }
            }
        }
        List<String> options = new ArrayList<>();
        for (Iterator<String> rest = flat.iterator(); rest.hasNext(); ) {
            String word = rest.next();
            options.add(
                    TAKE_A_VALUE.containsKey(word) && rest.hasNext()
                            ? TAKE_A_VALUE.get(word) + "=" + rest.next()
                            : word);
        }
        return options;
    }

    /** Whether the next word is this option's value. */
    static boolean takesValue(String option) {
        return TAKE_A_VALUE.containsKey(option);
    }

    /**
     * Splits a text at white space outside quotes.
     *
     * @param argumentFile whether it has comments, and escapes inside quotes, as an {@code @file} does
     */
    static List<String> split(String text, boolean argumentFile) {
        List<String> words = new ArrayList<>();
        StringBuilder word = new StringBuilder();
        char quote = 0;
        int at = 0;
        while (at < text.length()) {
            char c = text.charAt(at++);
            boolean endsLine = c == '\n' || c == '\r';
            if (quote == 0 ? Character.isWhitespace(c) : endsLine && argumentFile) {
                quote = 0;
                endWord(word, words);
            } else if (quote == 0 && c == '#' && argumentFile) {
                word.setLength(0);
                while (at < text.length() && text.charAt(at) != '\n' && text.charAt(at) != '\r') {
                    at++;
                }
            } else if (quote == 0 ? c == '"' || c == '\'' : c == quote) {
                quote = quote == 0 ? c : 0;
            } else if (quote != 0 && c == '\\' && argumentFile && at < text.length()) {
                at = unescape(text, at, word);
            } else {
                word.append(c);
            }
        }
        endWord(word, words);
        return words;
    }

    /** A word as an {@code @file} holds it. */
    static String quote(String word) {
        return '"'
                + word.replace("\\", "\\\\")
                        .replace("\"", "\\\"")
                        .replace("\n", "\\n")
                        .replace("\r", "\\r")
                + '"';
    }

    /** The encoding in which {@code java} reads its arguments. */
    static Charset charset() {
        return Charset.forName(System.getProperty("native.encoding"), StandardCharsets.UTF_8);
    }

    /** Reads an escape, and returns the next index. A backslash at a line's end joins the next line. */
    private static int unescape(String text, int start, StringBuilder word) {
        char c = text.charAt(start);
        int at = start + 1;
        if (c == '\n' || c == '\r') {
            while (at < text.length() && Character.isWhitespace(text.charAt(at))) {
                at++;
            }
        } else {
            int control = "nrtf".indexOf(c);
            word.append(control < 0 ? c : "\n\r\t\f".charAt(control));
        }
        return at;
    }

    private static void endWord(StringBuilder word, List<String> words) {
        if (!word.isEmpty()) {
            words.add(word.toString());
            word.setLength(0);
        }
    }

    /** Only a regular file: a pipe could be read once, and every PE reads it again. */
    private static List<String> read(String option, String prefix, boolean argumentFile, WorkingFolder folder) {
        File file = new File(folder.resolve(option.substring(prefix.length())));
        if (!file.isFile()) {
            throw StartException.usage(option + ": there is no regular file '" + file + "' for the PEs' JVMs to read");
        }
        try (InputStream in = new FileInputStream(file)) {
            return split(new String(in.readAllBytes(), charset()), argumentFile);
        } catch (IOException e) {
            throw StartException.usage(option + ": cannot read " + e.getMessage());
        }
    }
}
