package org.jshmem.ucx;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The nameless file in which the PEs of one host tell their launcher of their connections. Each PE appends a line: its
 * number, and then the two fields of each {@link Outgoing}.
 */
public record SignIns(Path file) {
    /** One write, which Linux appends whole. */
    void add(int pe, List<Outgoing> connections) throws IOException {
        StringBuilder line = new StringBuilder().append(pe);
        for (Outgoing connection : connections) {
            line.append(' ').append(connection.host()).append(' ').append(connection.from());
        }
        try (OutputStream out = new FileOutputStream(file.toFile(), true)) {
            out.write(line.append('\n').toString().getBytes(StandardCharsets.US_ASCII));
        }
    }

    /** The connections of each PE that has signed in. */
    public Map<Integer, List<Outgoing>> read() throws IOException {
        String text = Files.readString(file);
        Map<Integer, List<Outgoing>> byPe = new HashMap<>();
        text.substring(0, text.lastIndexOf('\n') + 1).lines().forEach(line -> {
            String[] words = line.split(" ", -1);
            List<Outgoing> connections = new ArrayList<>();
            for (int i = 1; i < words.length; i += 2) {
                connections.add(new Outgoing(Integer.parseInt(words[i]), words[i + 1]));
            }
            byPe.put(Integer.parseInt(words[0]), connections);
        });
        return byPe;
    }
}
