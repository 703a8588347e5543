package org.jshmem.bench.twins;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The group-by on a parallel stream, with a map for each task or with one for all. Arguments: FILE [concurrent]. */
public final class GroupByOnStreams {
    private GroupByOnStreams() {}

    public static void main(String[] args) throws IOException {
        Function<String, String> key = line -> line.substring(0, line.indexOf(','));
        ToLongFunction<String> amount = line -> Long.parseLong(line, line.indexOf(',') + 1, line.length(), 10);
        Map<String, Long> sums;
        try (Stream<String> lines = Files.lines(Path.of(args[0]))) {
            sums = args.length > 1
                    ? lines.parallel().collect(Collectors.groupingByConcurrent(key, Collectors.summingLong(amount)))
                    : lines.parallel().collect(Collectors.groupingBy(key, Collectors.summingLong(amount)));
        }
        long checksum = 0;
        for (Map.Entry<String, Long> group : sums.entrySet()) {
            checksum += (group.getKey().hashCode() ^ group.getValue()) * group.getValue();
        }
        System.out.println("Checksum ".concat(Long.toHexString(checksum)));
    }
}
