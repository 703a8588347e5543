package org.jshmem.bench.records;

import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.jshmem.Op;
import org.jshmem.Shmem;

/** Counts the fields of a file of comma-separated rows with {@code lines}. It times itself, without the JVM's start. */
public final class FieldsOnPes {
    private FieldsOnPes() {}

    public static void main(String[] args) throws IOException {
        try (Shmem shmem = Shmem.init()) {
            long start = System.nanoTime();
            long fields;
            try (Stream<String> lines = shmem.world().lines(Path.of(args[0]), 0)) {
                fields = lines.mapToLong(line -> line.split(",", -1).length).sum();
            }
            fields = shmem.world().reduce(Op.SUM, fields);
            long nanos = System.nanoTime() - start;
            if (shmem.myPe() == 0) {
                System.out.println("nanos\t" + nanos + "\nChecksum " + fields);
            }
        }
    }
}
