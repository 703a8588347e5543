package org.jshmem.launcher.hosts;

import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/** Carries a PE's standard input one step of its way, on a thread of its own. */
final class InputPump {
    private static final long BACKGROUND_NAP_MILLIS = 200;

    private InputPump() {}

    static void start(InputStream from, OutputStream to) {
        Thread.ofPlatform().name("jshmem-input").daemon().start(() -> {
            try (from) {
                pump(from, to, false);
            } catch (IOException e) {
                // It has been read to its end.
            }
        });
    }

    /** From this process's own standard input, which stays open. */
    static void startFromOwn(OutputStream to) {
        boolean isTerminal = target("/proc/self/fd/0").matches("/dev/(pts/|tty).*");
        Thread.ofPlatform()
                .name("jshmem-input")
                .daemon()
                .start(() -> pump(new FileInputStream(FileDescriptor.in), to, isTerminal));
    }

    private static void pump(InputStream from, OutputStream to, boolean isTerminal) {
        byte[] buffer = new byte[Outlet.WINDOW_BYTES / 2];
        try (to) {
            while (true) {
                while (isTerminal && isInBackground()) {
                    Thread.sleep(BACKGROUND_NAP_MILLIS); // A read would stop this process, and so end the job.
                }
                int count = from.read(buffer);
                if (count < 0) {
                    return;
                }
                to.write(buffer, 0, count);
                to.flush();
            }
        } catch (IOException | InterruptedException e) {
            // The PE has ended or closed its input, and wants no more.
        }
    }

    /** Compares fields 5 and 8 of {@code /proc/self/stat}: the process group, and the terminal's foreground group. */
    private static boolean isInBackground() throws IOException {
        String stat = Files.readString(Path.of("/proc/self/stat"), StandardCharsets.ISO_8859_1);
        String[] fields = stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1);
        return !fields[5].equals("-1") && !fields[5].equals(fields[2]);
    }

    private static String target(String link) {
        try {
            return Files.readSymbolicLink(Path.of(link)).toString();
        } catch (IOException closed) {
            return "";
        }
    }
}
