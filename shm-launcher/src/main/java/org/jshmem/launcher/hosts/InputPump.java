package org.jshmem.launcher.hosts;

import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.ReadableByteChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.function.Consumer;
import org.jshmem.launcher.pe.RelayedInput;

/** Carries a PE's standard input one step of its way, on a thread of its own. Only a true end is passed on as one. */
final class InputPump {
    private static final int CHUNK_BYTES = Outlet.WINDOW_BYTES / 2;
    private static final long BACKGROUND_NAP_MILLIS = 200;
    private static final long EMPTY_NAP_MILLIS = 10;

    private InputPump() {}

    /**
     * The first step, from a file to the channel. The file is closed afterwards.
     *
     * @param failJob ends the job with a report
     */
    static void send(ReadableByteChannel from, Outlet to, Consumer<String> failJob) {
        start(() -> {
            try (from) {
                pump(from, to, false, failJob);
            } catch (IOException e) {
                // Nothing is lost if a file that was only read fails to close.
            }
        });
    }

    /** As {@link #send}, from this process's own standard input, which stays open. */
    static void sendOwn(Outlet to, Consumer<String> failJob) {
        boolean isTerminal = target("/proc/self/fd/0").matches("/dev/(pts/|tty).*");
        // A channel tells an empty pipe in non-blocking mode from a failure, and a stream does not.
        start(() -> pump(new FileInputStream(FileDescriptor.in).getChannel(), to, isTerminal, failJob));
    }

    /**
     * The second step, from the channel to the PE's pipe. If the channel is cut, the pipe stays open until the PE has
     * been ended.
     *
     * @param endingFile as {@link RelayedInput} reads it
     * @return the thread that delivers
     */
    static Thread deliver(Inlet from, OutputStream pipe, Path endingFile) {
        return start(() -> {
            byte[] buffer = new byte[CHUNK_BYTES];
            try {
                for (int count; (count = from.read(buffer)) >= 0; ) {
                    pipe.write(buffer, 0, count);
                    pipe.flush();
                }
                if (!from.isCut()) {
                    try (pipe) {
                        Files.writeString(endingFile, Objects.requireNonNullElse(from.failure(), RelayedInput.ENDED));
                    }
                }
            } catch (IOException e) {
                // The PE has ended or closed its input, and wants no more.
            }
        });
    }

    private static Thread start(Runnable work) {
        return Thread.ofPlatform().name("jshmem-input").daemon().start(work);
    }

    private static void pump(ReadableByteChannel from, Outlet to, boolean isTerminal, Consumer<String> failJob) {
        ByteBuffer buffer = ByteBuffer.allocate(CHUNK_BYTES);
        boolean begun = false;
        try {
            while (read(from, buffer.clear(), isTerminal) > 0 && tryWrite(to, buffer)) {
                begun = true;
            }
            to.close();
        } catch (IOException | InterruptedException e) {
            String reason = Objects.requireNonNullElse(e.getMessage(), e.toString());
            if (begun && !isTerminal) {
                failJob.accept("cannot read the rest of the standard input: " + reason);
            } else {
                to.closeWithFailure(reason); // As after nohup or a logout. Only a program that reads has to know.
            }
        }
    }

    /** Waits for at least one byte, or for the end. */
    private static int read(ReadableByteChannel from, ByteBuffer buffer, boolean isTerminal)
            throws IOException, InterruptedException {
        while (true) {
            while (isTerminal && isInBackground()) {
                Thread.sleep(BACKGROUND_NAP_MILLIS); // A read would stop this process, and so end the job.
            }
            int count = from.read(buffer);
            if (count != 0) {
                return count;
            }
            Thread.sleep(EMPTY_NAP_MILLIS);
        }
    }

    private static boolean tryWrite(Outlet to, ByteBuffer buffer) {
        try {
            to.write(buffer.array(), buffer.arrayOffset(), buffer.position());
            return true;
        } catch (IOException jobHasEnded) {
            return false;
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
