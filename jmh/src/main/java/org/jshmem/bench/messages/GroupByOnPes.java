package org.jshmem.bench.messages;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.jshmem.Mailbox;
import org.jshmem.Op;
import org.jshmem.Shmem;

/** Sums the amounts of each key in a file of ASCII rows {@code key,amount}. Every row goes to the owner of its key. */
public final class GroupByOnPes {
    private GroupByOnPes() {}

    public static void main(String[] args) throws IOException {
        try (Shmem shmem = Shmem.init();
                FileChannel file = FileChannel.open(Path.of(args[0]))) {
            Map<String, long[]> sums = new HashMap<>();
            Mailbox rows = shmem.allocMailbox(
                    row -> sums.computeIfAbsent(row.getString(), _ -> new long[1])[0] += row.getLong());
            int pes = shmem.nPes();
            // A PE has the rows that start after its first byte, up to and at the next PE's.
            long at = file.size() * shmem.myPe() / pes;
            long end = file.size() * (shmem.myPe() + 1) / pes;
            BufferedReader lines = new BufferedReader(Channels.newReader(file.position(at), UTF_8));
            at += at == 0 ? 0 : lines.readLine().length() + 1;
            for (String line; at <= end && (line = lines.readLine()) != null; at += line.length() + 1) {
                send(line, rows, pes);
            }
            rows.finish();

            long checksum = 0;
            for (Map.Entry<String, long[]> group : sums.entrySet()) {
                checksum += (group.getKey().hashCode() ^ group.getValue()[0]) * group.getValue()[0];
            }
            checksum = shmem.world().reduce(Op.SUM, checksum);
            if (shmem.myPe() == 0) {
                System.out.println("Checksum ".concat(Long.toHexString(checksum)));
            }
        }
    }

    private static void send(String line, Mailbox rows, int pes) {
        int comma = line.indexOf(',');
        String key = line.substring(0, comma);
        // By the hash's high bits, since the owner's HashMap uses the low ones.
        int owner = (int) ((Integer.toUnsignedLong(key.hashCode() * 0x9E3779B9) * pes) >>> 32);
        rows.to(owner)
                .putString(key)
                .putLong(Long.parseLong(line, comma + 1, line.length(), 10))
                .send();
    }
}
