package org.jshmem.tests.files;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.stream.Stream;
import org.jshmem.internal.file.NpyHeader;
import org.jshmem.internal.file.NpyType;
import org.jshmem.tests.support.TestHosts;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Hosts that each have a disk of their own under one name. */
class CopiesOnHostsTest {
    private static final int PES = 3;
    private static final int ELEMENTS = PES * 300_000;

    @TempDir
    Path disk;

    @TempDir
    Path otherDisk;

    @Test
    void equalCopiesLoadAndAnythingElseIsRefusedOnAllWithTheHosts() throws IOException {
        for (String name : List.of("equal", "differing", "first-only")) {
            write(disk.resolve(name), 5);
        }
        write(otherDisk.resolve("equal"), 5);
        write(otherDisk.resolve("differing"), 6);
        write(otherDisk.resolve("second-only"), 5);
        Files.createDirectory(otherDisk.resolve("folder"));
        List<Path> files = Stream.of("equal differing first-only second-only nowhere a.new folder/b.new".split(" ", -1))
                .map(disk::resolve)
                .toList();

        List<String> lines;
        try (TestHosts hosts = new TestHosts(2)) {
            hosts.on("host2", "mount --bind " + otherDisk + " " + disk);
            lines = hosts.shmemrun("host1:2,host2", "-cp", Programs.CLASSES, Programs.TryEach.class.getName(), files)
                    .run()
                    .assertHealthy()
                    .lines();
        }

        String first = "PEs 0, 1 on host host1";
        String second = "PE 2 on host host2";
        String refused = " 0 java.io.IOException";
        onAll(lines, "equal 5 done", "");
        onAll(lines, "differing" + refused, "one for " + first + "; another for " + second);
        onAll(lines, "first-only" + refused, "there for " + first + ", but not for " + second);
        onAll(lines, "second-only" + refused, "there for " + second + ", but not for " + first);
        onAll(lines, "nowhere 0 java.nio.file.NoSuchFileException", "");
        onAll(lines, "a.new" + refused, "not for " + second + ": use a folder that all members share");
        onAll(lines, "b.new" + refused, "not for " + first + ": use a folder that all members share");
        assertThat(disk.toFile().list()).containsExactlyInAnyOrder("equal", "differing", "first-only");
    }

    private static void onAll(List<String> lines, String start, String cause) {
        assertThat(lines)
                .filteredOn(line -> line.startsWith(start) && line.contains(cause))
                .as("%s", lines)
                .hasSize(PES);
    }

    /** The files have one size and one time, and differ at most in an element that only host1 loads. */
    private static void write(Path file, long oneElement) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(128 + ELEMENTS * Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        bytes.put(NpyHeader.format(NpyType.INT64, ELEMENTS));
        for (int i = 0; i < ELEMENTS; i++) {
            bytes.putLong(i == ELEMENTS / 2 ? oneElement : 5);
        }
        Files.setLastModifiedTime(Files.write(file, bytes.array()), FileTime.fromMillis(0));
    }
}
