package org.jshmem.launcher.pe;

import java.io.FileInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;

/**
 * The standard input of a PE that gets it from another host. A pipe can only end, and cannot fail. So before the host's
 * launcher closes the pipe, it writes into a file how the real input has ended, and a read that failed there fails here.
 */
public final class RelayedInput extends FilterInputStream {
    /** With a PE's number after it, the system property that names that file. */
    public static final String PROPERTY = "jshmem.internal.input.";

    /** What the file holds after a true end. Any other text says why a read has failed. */
    public static final String ENDED = "ended";

    private final String endingFile;

    private RelayedInput(InputStream pipe, String endingFile) {
        super(pipe);
        this.endingFile = endingFile;
    }

    static void install(String endingFile) {
        System.setIn(new RelayedInput(System.in, endingFile));
    }

    @Override
    public int read() throws IOException {
        return checked(in.read());
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
        return checked(in.read(bytes, offset, length));
    }

    /** If the launcher has been killed, the file is gone or empty. */
    private int checked(int result) throws IOException {
        if (result < 0) {
            try (InputStream file = new FileInputStream(endingFile)) {
                String ending = new String(file.readAllBytes(), StandardCharsets.UTF_8);
                if (!ending.equals(ENDED)) {
                    throw new IOException(ending.isEmpty() ? "the input was cut short" : ending);
                }
            }
        }
        return result;
    }
}
