package org.jshmem.bench.twins;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The example {@code Join} on parallel streams, with a map for each task or with one for all. Arguments: CUSTOMERS
 * ORDERS [concurrent].
 */
public final class JoinOnStreams {
    private record Total(String name, long cents) {}

    private static final Comparator<Total> LEAST =
            Comparator.comparingLong(Total::cents).thenComparing(Total::name);

    private JoinOnStreams() {}

    public static void main(String[] args) throws IOException {
        try (Stream<String[]> customers = rows(args[0]);
                Stream<String[]> orders = rows(args[1])) {
            Map<Long, Long> spent = args.length > 2
                    ? orders.collect(Collectors.toConcurrentMap(f -> number(f, 0), f -> number(f, 1), Long::sum))
                    : orders.collect(Collectors.toMap(f -> number(f, 0), f -> number(f, 1), Long::sum));
            customers
                    .map(f -> new Total(f[1], spent.getOrDefault(number(f, 0), 0L)))
                    .collect(() -> new PriorityQueue<>(LEAST), JoinOnStreams::rank, JoinOnStreams::rankAll)
                    .stream()
                    .sorted(LEAST.reversed())
                    .forEach(System.out::println);
        }
    }

    private static void rank(PriorityQueue<Total> best, Total total) {
        best.add(total);
        if (best.size() > 10) {
            best.remove();
        }
    }

    private static void rankAll(PriorityQueue<Total> best, PriorityQueue<Total> others) {
        others.forEach(total -> rank(best, total));
    }

    /** Knows the header by its first letter, since {@code skip} makes a parallel stream buffer its lines. */
    @SuppressWarnings("StreamResourceLeak") // The caller closes it.
    private static Stream<String[]> rows(String file) throws IOException {
        return Files.lines(Path.of(file))
                .parallel()
                .filter(row -> Character.isDigit(row.charAt(0)))
                .map(row -> row.split(",", 3));
    }

    private static long number(String[] fields, int index) {
        return Long.parseLong(fields[index]);
    }
}
