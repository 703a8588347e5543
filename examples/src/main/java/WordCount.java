import org.jshmem.*;

/** Prints the most frequent words of text files. Each word is sent to its owner, which counts it. */
void main(String[] files) throws IOException {
    record Count(String word, long times) {}
    Comparator<Count> order = Comparator.comparingLong(Count::times).reversed().thenComparing(Count::word);
    Pattern space = Pattern.compile("[\\x00-\\x20\\p{Z}\\uFEFF]");
    boolean asked = files.length == 0 || files[0].startsWith("-");
    String problem = asked ? "usage: shmemrun [-n PES] WordCount.java FILE... (text in UTF-8)\n" : "";
    try (Shmem shmem = Shmem.init()) {
        Team world = shmem.world();
        Map<String, Long> counts = new HashMap<>();
        Mailbox words = shmem.allocMailbox(message -> counts.merge(message.getString(), 1L, Long::sum));
        for (int i = 0; i < files.length && problem.isEmpty(); i++) {
            try (Stream<String> lines = world.lines(Path.of(files[i]), 0)) {
                lines.flatMap(line -> space.splitAsStream(Normalizer.normalize(line, Normalizer.Form.NFC)))
                        .filter(word -> !word.isEmpty())
                        .forEach(word -> words.to(world.owner(word)).putString(word).send());
            } catch (IOException | UncheckedIOException e) {
                problem = "Cannot read " + e.getMessage() + "\n";
            }
            words.finish(); // Every PE's counts are now complete.
            problem = world.reduce(String.class, (first, next) -> first.isEmpty() ? next : first, problem);
        }
        long total = world.reduce(Op.SUM, counts.values().stream().reduce(0L, Long::sum));
        long distinct = world.reduce(Op.SUM, counts.size());
        Stream<Count> mine = counts.entrySet().stream().map(e -> new Count(e.getKey(), e.getValue()));
        var best = world.collect(Count.class, mine.sorted(order).limit(20).toList());
        if (world.myPe() == 0 && !problem.isEmpty()) {
            System.err.print(problem);
            shmem.globalExit(asked ? 2 : 1);
        } else if (world.myPe() == 0) {
            PrintStream out = new PrintStream(System.out, true, StandardCharsets.UTF_8);
            best.stream().sorted(order).limit(20).forEach(c -> out.printf("%10d %.60s%n", c.times, c.word));
            out.printf("%d words, %d distinct%n", total, distinct);
        }
    }
}
