package org.jshmem.launcher.supervise;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.ArrayList;
import java.util.List;
import java.util.ListIterator;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jshmem.launcher.exit.StartException;

/**
 * Lets the PEs open the descriptors that the caller names, as in {@code /dev/fd/3} or a shell's {@code <(command)}.
 * Java cannot hand a descriptor to a child, where that number would be some file of the JVM's. So the name is replaced
 * by that of the launcher's own descriptor, {@code /proc/<launcher>/fd/3}, which opens the same file.
 */
public final class CallerDescriptors {
    /** The start script's list of them, with commas. Without it the caller is this JVM, and they are all its own. */
    public static final String PROPERTY = "jshmem.descriptors";

    /** Standard input, output and error are each PE's own. */
    private static final int FIRST_OTHER = 3;

    private static final int FILE_TYPE_MASK = 0xf000;
    private static final int FIFO = 0x1000;

    private CallerDescriptors() {}

    /**
     * Replaces the names in a PE's command and variables.
     *
     * @throws StartException if several PEs would read one pipe
     */
    static void passTo(ProcessBuilder builder, int pes) {
        for (ListIterator<String> words = builder.command().listIterator(); words.hasNext(); ) {
            words.set(translate(words.next(), pes));
        }
        for (Map.Entry<String, String> variable : builder.environment().entrySet()) {
            String value = translate(variable.getValue(), pes);
            if (!value.equals(variable.getValue())) { // Setting a value would re-encode its bytes.
                variable.setValue(value);
            }
        }
    }

    /** Refuses a PE's command that names one, for a job whose PEs cannot see this process. */
    public static void refuseIn(ProcessBuilder builder) {
        List<String> words = new ArrayList<>(builder.command());
        words.addAll(builder.environment().values());
        for (String word : words) {
            if (!translate(word, 1).equals(word)) {
                throw StartException.usage("'" + word + "' names a descriptor of shmemrun's, which PEs on other hosts"
                        + " cannot open: save the data in a file, or send it to standard input");
            }
        }
    }

    private static String translate(String text, int pes) {
        if (!text.contains("/dev/fd/") && !text.contains("/proc/self/fd/")) {
            return text; // Most jobs need no pattern.
        }
        return Pattern.compile("(?<![\\w.])/(?:dev|proc/self)/fd/(\\d{1,9})\\b")
                .matcher(text)
                .replaceAll(name -> pathForPes(name, pes));
    }

    private static String pathForPes(MatchResult name, int pes) {
        String number = name.group(1);
        Path own = Path.of("/proc/" + ProcessHandle.current().pid(), "fd", number);
        String callers = System.getProperty(PROPERTY);
        if (Integer.parseInt(number) < FIRST_OTHER
                || (callers != null && !List.of(callers.split(",", -1)).contains(number))
                || !Files.exists(own)) {
            return name.group();
        }
        if (pes > 1 && isPipeToRead(own)) {
            throw StartException.usage(name.group() + " is a pipe, so each of the " + pes + " PEs would read only a"
                    + " part of it: save the data in a file, or send it to standard input, which PE 0 reads");
        }
        return own.toString();
    }

    /** The link in {@code /proc} has the permissions with which the descriptor was opened. */
    private static boolean isPipeToRead(Path descriptor) {
        try {
            return ((int) Files.getAttribute(descriptor, "unix:mode") & FILE_TYPE_MASK) == FIFO
                    && Files.getPosixFilePermissions(descriptor, LinkOption.NOFOLLOW_LINKS)
                            .contains(PosixFilePermission.OWNER_READ);
        } catch (IOException e) {
            throw new StartException("cannot pass " + descriptor + " to the PEs: " + e, e);
        }
    }
}
