package org.jshmem.bench.twins;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Counts the fields of a file of comma-separated rows on a parallel stream. It times itself, without the JVM's start. */
public final class FieldsOnStreams {
    private FieldsOnStreams() {}

    public static void main(String[] args) throws IOException {
        long start = System.nanoTime();
        long fields;
        try (Stream<String> lines = Files.lines(Path.of(args[0]))) {
            fields = lines.parallel()
                    .mapToLong(line -> line.split(",", -1).length)
                    .sum();
        }
        long nanos = System.nanoTime() - start;
        System.out.println("nanos\t" + nanos + "\nChecksum " + fields);
    }
}
