package org.jshmem.tests.conformance;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.jshmem.tests.conformance.Refusals.refused;
import static org.jshmem.tests.conformance.Refusals.stale;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.jshmem.CollectiveMismatchException;
import org.jshmem.DeadlockException;
import org.jshmem.LongArray;
import org.jshmem.Shmem;
import org.jshmem.Team;
import org.junit.jupiter.api.io.TempDir;

/** {@code write}, {@code save} and {@code load}. The package {@code files} has NumPy, and jobs that are killed. */
abstract class FilesChapter {
    @TempDir
    Path folder;

    @OnEveryJob
    void writePutsTheMembersBytesEndToEndInPlaceOfTheOldFile(Shmem shmem) throws IOException {
        Team team = Pes.reversed(shmem);
        Path file = folder.resolve("n".repeat(255));
        for (int longest : new int[] {5_000_000, 9, 0}) {
            team.write(file, bytesOf(team.myPe(), longest));

            ByteArrayOutputStream all = new ByteArrayOutputStream();
            for (int member = 0; member < team.nPes(); member++) {
                all.write(bytesOf(member, longest));
            }
            assertThat(file).hasBinaryContent(all.toByteArray());
            assertThat(filesAfterAll(team)).containsExactly(file);
        }
    }

    private static byte[] bytesOf(int member, int longest) {
        byte[] bytes = new byte[member == 0 ? longest : Math.min(longest, member % 3 * 1001)];
        new SplittableRandom(member).nextBytes(bytes);
        return bytes;
    }

    @OnEveryJob
    void anyTeamLoadsWhatAnotherSavedInOtherParts(Shmem shmem) throws IOException {
        Team savers = Pes.reversed(shmem);
        Team loaders = shmem.world().split(shmem.myPe() % 2, 0);
        int n = savers.nPes();
        int total = 7 * n * (n - 1) / 2 + 3;
        for (Type type : Type.ALL) {
            List<Number> all = type.sample(1, total);
            Path file = folder.resolve(type + ".npy");
            int me = savers.myPe();
            int first = me == 0 ? 0 : 7 * me * (me - 1) / 2 + 3;
            savers.save(
                    file,
                    type.alloc(shmem, all).slice(first, me == 0 ? 3 : 7 * me).array());

            int from = total * loaders.myPe() / loaders.nPes();
            int to = total * (loaders.myPe() + 1) / loaders.nPes();
            Symmetric dest = type.alloc(shmem, total);
            loaders.load(file, dest.slice(from, to - from).array());

            List<Number> expected = type.zeros(total);
            for (int i = from; i < to; i++) {
                expected.set(i, all.get(i));
            }
            assertEquals(expected, dest.values(), type.name());
            assertThat(file).hasSize(128 + (long) total * type.bytes);
            assertThat(loaders.shapeOf(file)).containsExactly(total);
        }
    }

    @OnEveryJob
    void anEmptyArrayAndAnInterruptedThreadAreNoObstacle(Shmem shmem) throws IOException {
        LongArray empty = shmem.allocLongs(1).slice(1, 0);
        Thread.currentThread().interrupt();

        shmem.world().save(folder.resolve("empty.npy"), empty);
        shmem.world().load(folder.resolve("empty.npy"), empty);

        assertTrue(Thread.interrupted(), "the thread's flag is kept");
        assertThat(folder.resolve("empty.npy")).content(ISO_8859_1).contains("'shape': (0,)");
    }

    @OnEveryJob
    void aLinkIsFollowedAndPermissionsAreKept(Shmem shmem) throws IOException {
        Team world = shmem.world();
        Path link = folder.resolve("link");
        Path file = folder.resolve("file");
        if (shmem.myPe() == 0) {
            Files.createSymbolicLink(link, Path.of("file"));
        }
        world.write(link, new byte[1]);
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r-----"));

        world.write(link, new byte[2]);

        assertThat(link).isSymbolicLink();
        assertThat(file).hasSize(2L * world.nPes());
        assertEquals("rw-r-----", PosixFilePermissions.toString(Files.getPosixFilePermissions(file)));
    }

    @OnEveryJob
    void aBadFileIsRefusedOnAllWithItsCauseAndChangesNoMemory(Shmem shmem) throws IOException {
        Team world = shmem.world();
        LongArray part = shmem.allocLongs(10);
        Path file = folder.resolve("bad.npy");
        world.save(file, part);
        String good = Files.readString(file, ISO_8859_1);
        part.fill(7);
        int total = 10 * world.nPes();
        for (Map.Entry<String, String> bad : List.of(
                Map.entry(good.substring(0, good.length() - 1), "cut short"),
                Map.entry(good.substring(0, 50), "cut short"),
                Map.entry("", "cut short"),
                Map.entry(good + "\0", "more follows"),
                Map.entry(good.replace("<i8", "<f8"), "type is f8, but the parts hold long"),
                Map.entry(good.replace("<i8", "<c8"), "load it into float or double"),
                Map.entry(good.replace("<i8", "<U2"), "no number"),
                Map.entry(good.replace("<i8", "<i4"), "more follows"),
                Map.entry(good.replace(total + ",), }", total + ",9),}"), 9 * total + " elements"),
                Map.entry(good.replace("NUMPY\1", "NUMPY\2"), "header claims"),
                Map.entry("1,2,3\n", "not a .npy file"))) {
            world.write(file, shmem.myPe() == 0 ? bad.getKey().getBytes(ISO_8859_1) : new byte[0]);

            fails(() -> world.load(file, part), file, bad.getValue());

            assertThat(part.toArray()).containsOnly(7);
        }
    }

    @OnEveryJob
    void aPlaceThatCannotBeUsedIsNamedOnAll(Shmem shmem) throws Exception {
        Team world = shmem.world();
        LongArray part = shmem.allocLongs(1);
        Path absent = folder.resolve("absent/a.npy");
        Path pipe = folder.resolve("pipe");
        if (shmem.myPe() == 0) {
            run("mkfifo", pipe.toString());
        }

        assertThatThrownBy(() -> world.load(absent, part)).isInstanceOf(NoSuchFileException.class);
        assertThatThrownBy(() -> world.shapeOf(absent)).isInstanceOf(NoSuchFileException.class);
        fails(() -> world.save(absent, part), absent, "no such file or folder");
        for (Path special : List.of(folder, pipe)) {
            fails(() -> world.write(special, new byte[1]), special, "regular file");
            fails(() -> world.load(special, part), special, "regular file");
            fails(() -> world.shapeOf(special), special, "regular file");
        }

        assertThat(filesAfterAll(world)).containsExactly(pipe);
    }

    /** A limit on the size of one PE's files stands in for a disk that fills up. */
    @OnEveryJob
    void anErrorOnOneMemberIsThrownOnAllAndLeavesTheOldFileWhole(Shmem shmem) throws Exception {
        Team world = shmem.world();
        int last = shmem.nPes() - 1;
        Path file = folder.resolve("kept");
        int partBytes = 4 << 20; // Enough that every member writes some of the file itself.
        LongArray part = shmem.allocLongs(partBytes / Long.BYTES);
        world.write(file, new byte[] {'a'});
        String pid = "--pid=" + ProcessHandle.current().pid();
        String limit = run("prlimit", pid, "--fsize", "--output=SOFT", "--noheadings");
        try {
            if (shmem.myPe() == last) {
                run("prlimit", pid, "--fsize=" + (partBytes * last + 3 * partBytes / 4) + ":");
            }
            assertThatThrownBy(() -> world.save(file, part))
                    .isInstanceOf(IOException.class)
                    .hasMessageContaining(file.toString())
                    .hasMessageFindingMatch(
                            "\\(in save on PE " + last + (Pes.isOneHost(shmem) ? "" : " on host \\w+") + "\\)");
        } finally {
            run("prlimit", pid, "--fsize=" + limit + ":");
        }

        assertThat(file).hasContent("a".repeat(world.nPes()));
        assertThat(filesAfterAll(world)).containsExactly(file);
    }

    @OnEveryJob
    void whatOneMemberRefusesAllDo(Shmem shmem) throws IOException {
        Team world = shmem.world();
        boolean last = shmem.myPe() == shmem.nPes() - 1;
        Path file = folder.resolve("a");
        LongArray part = shmem.allocLongs(1);
        LongArray freed = shmem.allocLongs(1);
        freed.free();

        refused(NullPointerException.class, () -> world.save(last ? null : file, part), "save", "file is null");
        refused(NullPointerException.class, () -> world.write(file, last ? null : new byte[1]), "write", "null");
        refused(NullPointerException.class, () -> world.shapeOf(last ? null : file), "shapeOf", "file is null");
        stale(() -> world.load(file, last ? freed : part), "load", "free");

        assertThat(filesAfterAll(world)).isEmpty();
    }

    @WithPeers
    void anotherFileOrTypeIsAMismatch(Shmem shmem) throws IOException {
        LongArray part = shmem.allocLongs(1);
        Team names = Pes.reversed(shmem);
        Team types = Pes.reversed(shmem);
        boolean second = shmem.myPe() == 1;

        refused(
                CollectiveMismatchException.class,
                () -> names.save(folder.resolve(second ? "BB" : "Aa"), part),
                "PE 1: save\\(.*/BB\\)",
                "save\\(.*/Aa\\)");
        refused(
                CollectiveMismatchException.class,
                () -> types.save(folder.resolve("a"), second ? part.asBytes() : part),
                "PE 1: save\\(byte\\)");

        stale(names::sync, "unusable");
        assertThat(filesAfterAll(shmem.world())).isEmpty();
    }

    @WithPeers
    void aMemberThatHasLeftIsADeadlock(Shmem shmem) {
        if (shmem.myPe() == 1) {
            shmem.close();
        } else {
            refused(
                    DeadlockException.class,
                    () -> shmem.world().write(folder.resolve("a"), new byte[1]),
                    "write",
                    "PE 1");
        }
    }

    private static void fails(ThrowingCallable call, Path file, String cause) {
        assertThatThrownBy(call).isInstanceOf(IOException.class).hasMessageContainingAll(file.toString(), cause);
    }

    /** Lists the folder once all members have come, and before any goes on. */
    private List<Path> filesAfterAll(Team team) throws IOException {
        team.sync();
        try (var files = Files.list(folder)) {
            return files.toList();
        } finally {
            team.sync();
        }
    }

    private static String run(String... command) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), ISO_8859_1).strip();
        assertEquals(0, process.waitFor(), output);
        return output;
    }
}
