import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.text.Normalizer.Form.NFC;
import static java.text.Normalizer.normalize;

import java.io.IOException;
import java.io.PrintStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.jshmem.Mailbox;
import org.jshmem.Op;
import org.jshmem.Shmem;

/** Prints the most frequent words of text files. Each word is sent to the PE that its hash names, which counts it. */
final class WordCount {
    private static final String USAGE = "usage: shmemrun [-n PES] WordCount.java FILE... (text in UTF-8)";
    private static final int PIECE_BYTES = 1 << 18;

    public static void main(String[] files) {
        try (Shmem shmem = Shmem.init()) {
            Map<String, Long> counts = new HashMap<>();
            Mailbox words = shmem.allocMailbox(word -> counts.merge(word.getString(), word.getLong(), Long::sum));
            String problem = files.length == 0 || files[0].startsWith("-") ? USAGE : "";
            for (int i = 0; i < files.length && problem.isEmpty(); i++) {
                try {
                    sendWords(Path.of(files[i]), (shmem.myPe() + i) % shmem.nPes(), shmem.nPes(), words);
                } catch (CharacterCodingException _) {
                    problem = "Cannot read " + files[i] + ": it is not UTF-8; convert it, as with iconv -t UTF-8";
                } catch (IOException e) {
                    problem = "Cannot read " + files[i] + ": " + e;
                }
            }
            words.finish(); // Every PE's counts are now complete.
            if (shmem.world().reduce(Op.MIN, problem.isEmpty() ? shmem.nPes() : shmem.myPe()) == shmem.myPe()) {
                System.err.println(problem);
                shmem.globalExit(problem.equals(USAGE) ? 2 : 1);
            }
            long total = shmem.world().reduce(Op.SUM, counts.values().stream().reduce(0L, Long::sum));
            long distinct = shmem.world().reduce(Op.SUM, counts.size());
            var mine = mostFrequent(counts);
            counts.clear(); // A second round gathers every PE's best on PE 0.
            mine.forEach(best -> send(words, 0, best.getKey(), best.getValue()));
            words.finish();
            if (shmem.myPe() == 0) {
                PrintStream out = new PrintStream(System.out, true, UTF_8);
                mostFrequent(counts).forEach(e -> out.printf("%10d %.60s%n", e.getValue(), e.getKey()));
                out.printf("%d words, %d distinct%n", total, distinct);
            }
        }
    }

    /** Sends the words of one piece in every {@code pes}. The two spellings of an accented letter count as one. */
    private static void sendWords(Path file, long firstPiece, int pes, Mailbox words) throws IOException {
        if (!Files.isRegularFile(file)) {
            throw new IOException(Files.exists(file) ? "it is a directory, pipe or device" : "there is no such file");
        }
        try (FileChannel channel = FileChannel.open(file)) {
            MemorySegment bytes = channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size(), Arena.ofAuto());
            for (long at = firstPiece * PIECE_BYTES; at < bytes.byteSize(); at += (long) pes * PIECE_BYTES) {
                var piece = bytes.asSlice(0, gap(bytes, at + PIECE_BYTES)).asSlice(gap(bytes, at));
                String text = normalize(UTF_8.newDecoder().decode(piece.asByteBuffer()), NFC);
                for (int from = 0, to = 0; to <= text.length(); to++) {
                    char c = to < text.length() ? text.charAt(to) : ' ';
                    if (c <= ' ' || c == '\uFEFF' || Character.isSpaceChar(c)) {
                        if (to > from) {
                            String word = text.substring(from, to);
                            send(words, Math.floorMod(word.hashCode(), pes), word, 1);
                        }
                        from = to + 1;
                    }
                }
            }
        }
    }

    private static void send(Mailbox words, int pe, String word, long count) {
        words.to(pe).putString(word).putLong(count).send();
    }

    /** Moves a piece's end on to white space, so that it splits no word and no character. */
    private static long gap(MemorySegment bytes, long at) {
        while (at > 0 && at < bytes.byteSize() && Byte.toUnsignedInt(bytes.get(JAVA_BYTE, at)) > ' ') {
            at++;
        }
        return Math.min(at, bytes.byteSize());
    }

    private static Iterable<Map.Entry<String, Long>> mostFrequent(Map<String, Long> counts) {
        var order = Map.Entry.<String, Long>comparingByValue().reversed().thenComparing(Map.Entry.comparingByKey());
        var best = counts.entrySet().stream().sorted(order).limit(20);
        return best.map(Map.Entry::copyOf).toList();
    }
}
