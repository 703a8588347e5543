package org.jshmem.tests.files;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jshmem.LongArray;
import org.jshmem.Shmem;
import org.jshmem.SymmetricArray;
import org.jshmem.tests.support.Command;

/** The jobs of the tests of files. */
final class Programs {
    private Programs() {}

    static Command job(int pes, Class<?> program, Object... arguments) {
        Path classes = Command.ROOT.resolve("tests/target/test-classes");
        return Command.shmemrun("-n", pes, "-cp", classes, program.getName(), List.of(arguments));
    }

    /** Loads each {@code TYPE-COUNT-ANYTHING.npy} and saves it as {@code NAME.out}, or prints why it is refused. */
    static final class Copy {
        void main(String[] files) throws IOException {
            try (Shmem shmem = Shmem.init()) {
                for (String file : files) {
                    String[] words = file.split("-", -1);
                    SymmetricArray<?> part = part(shmem, words[0], Long.parseLong(words[1]));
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

        private static SymmetricArray<?> part(Shmem shmem, String type, long count) {
            SymmetricArray<?> whole = switch (type) {
                case "i1" -> shmem.allocBytes(count);
                case "i2" -> shmem.allocShorts(count);
                case "i4" -> shmem.allocInts(count);
                case "i8" -> shmem.allocLongs(count);
                case "f4" -> shmem.allocFloats(count);
                default -> shmem.allocDoubles(count);
            };
            return whole.slice(0, count * (shmem.myPe() + 1) / shmem.nPes() - count * shmem.myPe() / shmem.nPes());
        }
    }

    static final class SaveOnce {
        void main(String[] args) throws IOException {
            try (Shmem shmem = Shmem.init()) {
                shmem.world().save(Path.of(args[0]), shmem.allocLongs(1));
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
