import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_CHAR;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_32BE;
import static java.nio.charset.StandardCharsets.UTF_32LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.io.Reader;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jshmem.GlobalPointer;
import org.jshmem.LongArray;
import org.jshmem.Op;
import org.jshmem.RemoteLongs;
import org.jshmem.Shmem;

/**
 * Counts the words of text files in a distributed hash table, and prints the most frequent. A word is whatever lies
 * between white space or control characters; the two Unicode spellings of an accented letter count as one.
 *
 * <p>The PEs draw pieces of the files from a shared counter. Each tallies its pieces by itself first, so that they do
 * not all fight over the count of "the", and so that the table's size is known. Then they merge their tallies into the
 * table, without a lock. The result must equal a sequential count.
 */
final class WordCount {
    private static final String USAGE = """
            usage: shmemrun [-n PES] WordCount.java FILE...
              Each FILE is text in UTF-8, or in UTF-16 or UTF-32 with a byte-order mark.""";

    private static final int PIECE_BYTES = 1 << 17;
    private static final int SHOWN = 20;

    private final Shmem shmem;
    private final Tally tally = new Tally();
    private final RemoteLongs tickets;

    /** The number of the piece that this PE does next, counted through all the files. */
    private long ticket;

    private long piecesPassed;
    private long bytes;

    private WordCount(Shmem shmem) {
        this.shmem = shmem;
        tickets = shmem.allocLongs(1).on(0);
    }

    public static void main(String[] args) throws IOException {
        try (Shmem shmem = Shmem.init()) {
            if (args.length > 0 && !args[0].startsWith("-")) {
                new WordCount(shmem).run(args);
            } else if (shmem.myPe() == 0) {
                System.err.println(USAGE);
                shmem.globalExit(2);
            }
        }
    }

    private void run(String[] files) throws IOException {
        long start = System.nanoTime();
        String problem = tallyFiles(files);
        long firstToFail = shmem.world().reduce(Op.MIN, problem.isEmpty() ? shmem.nPes() : shmem.myPe());
        if (firstToFail == shmem.myPe()) {
            System.err.println(problem);
            shmem.globalExit(1);
        } else if (firstToFail < shmem.nPes()) {
            return;
        }
        Table table = new Table(shmem, tally.entries());
        double micros = (System.nanoTime() - start) / 1e3;

        if (shmem.myPe() == 0) { // The others may leave: their copies stay readable.
            Map<String, Long> counts = table.toMap();
            if (!counts.equals(countSequentially(files))) {
                throw new AssertionError("the table differs from the sequential count; did a file change meanwhile?");
            }
            report(counts, micros);
        }
    }

    private void report(Map<String, Long> counts, double micros) {
        PrintStream out = new PrintStream(System.out, true, UTF_8);
        counts.entrySet().stream()
                .sorted(Map.Entry.<String, Long>comparingByValue().reversed().thenComparing(Map.Entry.comparingByKey()))
                .limit(SHOWN)
                .forEach(e -> out.printf("%10d %s%n", e.getValue(), e.getKey().replaceFirst("^(.{60}).+", "$1...")));
        long words = counts.values().stream().mapToLong(Long::longValue).sum();
        out.printf("%d words, %d distinct%n", words, counts.size());
        out.printf("%.1f MB/s on %d PEs%n", bytes / micros, shmem.nPes());
        out.println("Equal to the sequential count");
    }

    /** Returns what went wrong, or an empty string. */
    private String tallyFiles(String[] files) {
        ticket = tickets.atomicFetchInc(0);
        for (String file : files) {
            try {
                tallyFile(Path.of(file));
            } catch (NoSuchFileException _) {
                return "Cannot read " + file + ": there is no such file";
            } catch (AccessDeniedException _) {
                return "Cannot read " + file + ": permission denied";
            } catch (IOException | InvalidPathException e) {
                return "Cannot read " + file + ": " + e.getMessage();
            }
        }
        return "";
    }

    private void tallyFile(Path file) throws IOException {
        if (!Files.readAttributes(file, BasicFileAttributes.class).isRegularFile()) {
            throw new IOException("it is a directory, a pipe or a device; name ordinary files");
        }
        Charset charset = charsetOf(file);
        byte[] space = " ".getBytes(charset);
        try (FileChannel channel = FileChannel.open(file);
                Arena arena = Arena.ofConfined()) {
            MemorySegment text = channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size(), arena);
            long size = text.byteSize();
            bytes += size;
            for (long from = 0; from < size; from += PIECE_BYTES) {
                if (piecesPassed++ == ticket) {
                    // Both ends move on to a gap, so a word belongs to one piece however many it spans.
                    long to = Math.min(size, from + PIECE_BYTES);
                    long first = from == 0 ? 0 : nextGap(text, from, to, space);
                    if (first < to) {
                        tally.addAll(decode(text, first, nextGap(text, to, size, space), charset));
                    }
                    ticket = tickets.atomicFetchInc(0);
                }
            }
        }
    }

    /** UTF-32LE comes first, because its mark begins with that of UTF-16LE. */
    private static Charset charsetOf(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] head = in.readNBytes(4);
            return List.of(UTF_32LE, UTF_32BE, UTF_16LE, UTF_16BE).stream()
                    .filter(charset -> {
                        byte[] mark = "\uFEFF".getBytes(charset);
                        return head.length >= mark.length && Arrays.equals(mark, Arrays.copyOf(head, mark.length));
                    })
                    .findFirst()
                    .orElse(UTF_8);
        }
    }

    /** The first space or ASCII control character, which in these encodings is never part of another character. */
    private static long nextGap(MemorySegment text, long from, long limit, byte[] space) {
        for (long at = from; at + space.length <= limit; at += space.length) {
            boolean gap = true;
            for (int i = 0; i < space.length; i++) {
                gap &= Byte.toUnsignedInt(text.get(JAVA_BYTE, at + i)) <= space[i];
            }
            if (gap) {
                return at;
            }
        }
        return limit;
    }

    private static CharBuffer decode(MemorySegment text, long from, long to, Charset charset) throws IOException {
        if (to - from > 1 << 30) {
            throw new IOException("it has no space or line end in the gibibyte after byte " + from);
        }
        ByteBuffer piece = ByteBuffer.wrap(text.asSlice(from, to - from).toArray(JAVA_BYTE));
        try {
            return charset.newDecoder().decode(piece);
        } catch (CharacterCodingException e) {
            throw new IOException(
                    "byte %d is not %s; convert the file, as in: iconv -f WINDOWS-1252 -t UTF-8"
                            .formatted(from + piece.position(), charset),
                    e);
        }
    }

    /** White space of any script, control characters, and byte-order marks, which joined files have in the middle. */
    private static boolean separates(char c) {
        return c <= ' ' || (c >= 0x85 && (c == 0x85 || c == 0x200B || c == 0xFEFF || Character.isSpaceChar(c)));
    }

    private static String normal(String word) {
        return Normalizer.normalize(word, Normalizer.Form.NFC);
    }

    private static long hash(char[] chars, int from, int to) {
        long hash = 0;
        for (int i = from; i < to; i++) {
            hash = (Long.rotateLeft(hash, 23) ^ chars[i]) * 0x9E3779B97F4A7C15L;
        }
        return hash ^ (hash >>> 32);
    }

    private static Map<String, Long> countSequentially(String[] files) throws IOException {
        Map<String, long[]> spellings = new HashMap<>();
        StringBuilder word = new StringBuilder();
        char[] buffer = new char[1 << 16];
        for (String file : files) {
            try (Reader reader = Files.newBufferedReader(Path.of(file), charsetOf(Path.of(file)))) {
                for (boolean more = true; more; ) {
                    int count = reader.read(buffer);
                    more = count >= 0;
                    for (char c : more ? Arrays.copyOf(buffer, count) : new char[] {'\n'}) {
                        if (!separates(c)) {
                            word.append(c);
                        } else if (!word.isEmpty()) {
                            spellings.computeIfAbsent(word.toString(), _ -> new long[1])[0]++;
                            word.setLength(0);
                        }
                    }
                }
            }
        }
        Map<String, Long> counts = new HashMap<>();
        spellings.forEach((spelling, count) -> counts.merge(normal(spelling), count[0], Long::sum));
        return counts;
    }

    private record Entry(String word, long count) {}

    /** One PE's own counts, by open addressing. Unlike a {@code HashMap}, it makes no object for a word it knows. */
    private static final class Tally {
        private char[][] words = new char[1 << 10][];
        private long[] counts = new long[words.length];
        private int size;

        void addAll(CharBuffer text) throws IOException {
            char[] chars = text.array();
            int length = text.limit();
            for (int from = 0, to = 0; from < length; from = ++to) {
                while (to < length && !separates(chars[to])) {
                    to++;
                }
                if (to < length && chars[to] == 0) {
                    throw new IOException("it has NUL characters, so it is binary, or UTF-16 with no byte-order mark;"
                            + " convert the latter with: iconv -f UTF-16LE -t UTF-8");
                }
                if (to > from) {
                    add(chars, from, to);
                }
            }
        }

        private void add(char[] chars, int from, int to) {
            int slot = slotOf(chars, from, to);
            if (counts[slot]++ == 0) {
                words[slot] = Arrays.copyOfRange(chars, from, to);
                if (++size > words.length / 2) {
                    grow();
                }
            }
        }

        private int slotOf(char[] chars, int from, int to) {
            int mask = words.length - 1;
            int slot = (int) hash(chars, from, to) & mask;
            while (counts[slot] != 0 && !Arrays.equals(words[slot], 0, words[slot].length, chars, from, to)) {
                slot = (slot + 1) & mask;
            }
            return slot;
        }

        private void grow() {
            char[][] oldWords = words;
            long[] oldCounts = counts;
            words = new char[2 * oldWords.length][];
            counts = new long[words.length];
            for (int i = 0; i < oldWords.length; i++) {
                if (oldCounts[i] != 0) {
                    int slot = slotOf(oldWords[i], 0, oldWords[i].length);
                    words[slot] = oldWords[i];
                    counts[slot] = oldCounts[i];
                }
            }
        }

        List<Entry> entries() {
            List<Entry> entries = new ArrayList<>(size);
            for (int i = 0; i < words.length; i++) {
                if (counts[i] != 0) {
                    entries.add(new Entry(normal(new String(words[i])), counts[i]));
                }
            }
            return entries;
        }
    }

    /**
     * The distributed hash table. A slot holds a global pointer to a record, which lies with the PE that first brought
     * the word: its count, its length and its characters. So one compare-swap inserts a word of any length.
     */
    private static final class Table {
        private static final long COUNT = 0;
        private static final long LENGTH = 1;
        private static final long CHARS = 2;

        private final Shmem shmem;
        private final LongArray slots;
        private final LongArray records;

        /** Collective: merges all the PEs' entries. */
        Table(Shmem shmem, List<Entry> entries) {
            this.shmem = shmem;
            long room = entries.stream().mapToLong(Table::recordLength).sum();
            slots = shmem.allocLongs(2 * shmem.world().reduce(Op.MAX, entries.size()));
            records = shmem.allocLongs(shmem.world().reduce(Op.MAX, room));
            long at = 0;
            for (Entry entry : entries) {
                char[] word = entry.word().toCharArray();
                records.set(at + COUNT, entry.count());
                records.set(at + LENGTH, word.length);
                MemorySegment.copy(word, 0, records.segment(), JAVA_CHAR, (at + CHARS) * Long.BYTES, word.length);
                shmem.quiet(); // The record is complete before another PE can find it.
                insert(word, entry.count(), records.on(shmem.myPe()).pointer(at));
                at += recordLength(entry);
            }
            shmem.barrierAll();
        }

        private void insert(char[] word, long count, long pointer) {
            long hash = hash(word, 0, word.length);
            for (long probe = hash >>> 2; ; probe++) {
                long slot = probe % (slots.length() * shmem.nPes());
                RemoteLongs owner = slots.on((int) (slot / slots.length()));
                long found = owner.atomicCompareSwap(slot % slots.length(), GlobalPointer.NULL, pointer);
                if (found == GlobalPointer.NULL) {
                    return;
                }
                RemoteLongs record = records.at(found);
                if (Arrays.equals(word, wordOf(record))) {
                    record.atomicAdd(COUNT, count);
                    return;
                }
            }
        }

        Map<String, Long> toMap() {
            Map<String, Long> counts = new HashMap<>();
            for (int pe = 0; pe < shmem.nPes(); pe++) {
                for (long i = 0; i < slots.length(); i++) {
                    long pointer = slots.on(pe).get(i);
                    if (pointer != GlobalPointer.NULL) {
                        RemoteLongs record = records.at(pointer);
                        counts.put(new String(wordOf(record)), record.get(COUNT));
                    }
                }
            }
            return counts;
        }

        private static char[] wordOf(RemoteLongs record) {
            return record.segment()
                    .asSlice(CHARS * Long.BYTES, record.get(LENGTH) * Character.BYTES)
                    .toArray(JAVA_CHAR);
        }

        private static long recordLength(Entry entry) {
            return CHARS + Math.ceilDiv(entry.word().length(), Long.BYTES / Character.BYTES);
        }
    }
}
