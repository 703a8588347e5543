package org.jshmem.tests.files;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jshmem.ByteArray;
import org.jshmem.LongArray;
import org.jshmem.Shmem;
import org.jshmem.SymmetricArray;
import org.jshmem.Team;
import org.jshmem.tests.support.Command;

/** The jobs of the tests of files. */
final class Programs {
    static final Path CLASSES = Command.ROOT.resolve("tests/target/test-classes");

    private Programs() {}

    /** The class path for plain {@code java}. */
    static String classPath() {
        return Command.shmemrun("--classpath").run().assertHealthy().out().strip() + ":" + CLASSES;
    }

    static Command job(int pes, Class<?> program, Object... arguments) {
        return Command.shmemrun("-n", pes, "-cp", CLASSES, program.getName(), List.of(arguments));
    }

    /** Loads each {@code TYPE-COUNT-ANYTHING.npy} and saves it as {@code NAME.out}, or prints why it is refused. */
    static final class Copy {
        void main(String[] files) throws IOException {
            try (Shmem shmem = Shmem.init()) {
                for (String file : files) {
                    String[] words = file.split("-", -1);
                    SymmetricArray<?> part = view(shmem.allocBytes(Long.parseLong(words[1]) * 8), words[0])
                            .slice(0, share(shmem, Long.parseLong(words[1])));
                    try {
                        shmem.world().load(Path.of(file), part);
                    } catch (IOException e) {
                        IO.println(e.getMessage());
                        continue;
                    }
                    shmem.world().save(Path.of(file + ".out"), part);
                }
            }
        }

        private static long share(Shmem shmem, long count) {
            return count * (shmem.myPe() + 1) / shmem.nPes() - count * shmem.myPe() / shmem.nPes();
        }
    }

    /**
     * Loads each {@code NAME,EXTENT,...} into every type. The elements must be those in {@code NAME.TYPE}; without that
     * file the load must be refused, and change nothing.
     */
    static final class LoadIntoEveryType {
        void main(String[] files) throws IOException {
            try (Shmem shmem = Shmem.init()) {
                ByteArray memory = shmem.allocBytes(8 << 20);
                int loads = 0;
                for (String nameAndShape : files) {
                    String[] words = nameAndShape.split(",", -1);
                    long[] shape =
                            Stream.of(words).skip(1).mapToLong(Long::parseLong).toArray();
                    require(Arrays.equals(shmem.world().shapeOf(Path.of(words[0])), shape), nameAndShape);
                    long count = LongStream.of(shape).reduce(1, (a, b) -> a * b);
                    for (String type : List.of("i1", "i2", "i4", "i8", "f4", "f8")) {
                        loads += load(shmem, memory, words[0], type, count) ? 1 : 0;
                    }
                }
                IO.println(loads + " loads were right");
            }
        }

        private static boolean load(Shmem shmem, ByteArray memory, String file, String type, long count)
                throws IOException {
            int width = type.charAt(1) - '0';
            int from = (int) (count * shmem.myPe() / shmem.nPes()) * width;
            int to = (int) (count * (shmem.myPe() + 1) / shmem.nPes()) * width;
            ByteArray guarded = memory.slice(0, to - from + 16);
            guarded.fill((byte) 7);
            byte[] expected = guarded.toArray();
            Path elements = Path.of(file + "." + type);
            boolean loaded;
            try {
                shmem.world().load(Path.of(file), view(guarded.slice(8, to - from), type));
                System.arraycopy(Files.readAllBytes(elements), from, expected, 8, to - from);
                loaded = true;
            } catch (IOException e) {
                require(!Files.exists(elements) && e.getMessage().contains("load it into"), elements + ": " + e);
                loaded = false;
            }
            require(Arrays.equals(guarded.toArray(), expected), "the elements of " + elements);
            return loaded;
        }
    }

    private static SymmetricArray<?> view(ByteArray bytes, String type) {
        return switch (type) {
            case "i1" -> bytes;
            case "i2" -> bytes.asShorts();
            case "i4" -> bytes.asInts();
            case "i8" -> bytes.asLongs();
            case "f4" -> bytes.asFloats();
            default -> bytes.asDoubles();
        };
    }

    private static void require(boolean holds, String what) {
        if (!holds) {
            throw new AssertionError(what);
        }
    }

    /**
     * Saves parts of awkward lengths into a folder, each as a new file and over an old one, and loads each at once in other
     * parts. Element i of a file is the number of its save, plus i + 1.
     */
    static final class SaveAndLoad {
        private static final long[] LENGTHS = {1000, 63, 300_001, 700_003};

        void main(String[] folders) throws IOException {
            try (Shmem shmem = Shmem.init()) {
                LongArray memory = shmem.allocLongs(LENGTHS[LENGTHS.length - 1]);
                int saves = 0;
                for (String folder : folders) {
                    for (long length : LENGTHS) {
                        Path file = Path.of(folder, length + ".npy");
                        LongArray part = memory.slice(0, length);
                        try {
                            shmem.world().load(file, part);
                            throw new AssertionError(file + " exists");
                        } catch (NoSuchFileException firstRun) {
                            roundTrip(shmem, file, part, saves++);
                            roundTrip(shmem, file, part, saves++);
                        }
                    }
                }
                IO.println(saves + " saves were right");
            }
        }

        private static void roundTrip(Shmem shmem, Path file, LongArray part, int save) throws IOException {
            long first = save + shmem.myPe() * part.length() + 1;
            part.set(0, LongStream.range(first, first + part.length()).toArray(), 0, (int) part.length());
            shmem.world().save(file, part);

            Team reversed = shmem.world().split(0, -shmem.myPe());
            reversed.load(file, part);
            first = save + reversed.myPe() * part.length() + 1;
            require(
                    Arrays.equals(
                            part.toArray(),
                            LongStream.range(first, first + part.length()).toArray()),
                    "the elements of " + file);
            reversed.destroy();
        }
    }

    /** Loads each file, or saves to each that ends in {@code .new}. Prints what happened, and each PE's first element. */
    static final class TryEach {
        void main(String[] files) {
            try (Shmem shmem = Shmem.init()) {
                for (String file : files) {
                    LongArray part = shmem.allocLongs(300_000);
                    String outcome = "done";
                    try {
                        if (file.endsWith(".new")) {
                            shmem.world().save(Path.of(file), part);
                        } else {
                            shmem.world().load(Path.of(file), part);
                        }
                    } catch (IOException e) {
                        outcome = e.toString();
                    }
                    IO.println(Path.of(file).getFileName() + " " + part.get(0) + " " + outcome);
                }
            }
        }
    }

    static final class SaveOnce {
        void main(String[] files) throws IOException {
            try (Shmem shmem = Shmem.init()) {
                for (String file : files) {
                    shmem.world().save(Path.of(file), shmem.allocLongs(1));
                }
            }
        }
    }

    /** Saves a file again and again. Every element is the number of that save. */
    static final class SaveForEver {
        static final int ELEMENTS_PER_PE = 1 << 18;

        void main(String[] args) throws IOException {
            try (Shmem shmem = Shmem.init()) {
                LongArray part = shmem.allocLongs(ELEMENTS_PER_PE);
                for (long number = 1; ; number++) {
                    part.fill(number);
                    shmem.world().save(Path.of(args[0]), part);
                    if (shmem.myPe() == 0) {
                        IO.println(number);
                    }
                }
            }
        }
    }
}
