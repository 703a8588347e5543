package org.jshmem.tests.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jshmem.DoubleArray;
import org.jshmem.Shmem;
import org.jshmem.junit.ShmemTest;
import org.jshmem.tests.support.Command;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Saved arrays, against real NumPy in both directions and against a file that release 1.1.0 saved. */
class NumPyTest {
    private static final String WRITE = """
            import numpy as np
            random = np.random.default_rng(1)
            for type in 'i1 i2 i4 i8 f4 f8'.split():
                for version in (1, 2, 3):
                    for number, shape in enumerate([(), (0, 4), (1001,), (3, 5, 7)]):
                        count = int(np.prod(shape))
                        array = np.frombuffer(random.bytes(count * int(type[1])), type).reshape(shape)
                        with open(f'{type}-{count}-v{version}s{number}.npy', 'wb') as file:
                            np.lib.format.write_array(file, array, (version, 0))
                        print(file.name)
            """;

    private static final String CHECK = """
            import sys, numpy as np
            for name in sys.argv[1:]:
                original, copy = np.load(name), np.load(name + '.out')
                assert copy.dtype == original.dtype and copy.shape == (original.size,), name
                assert copy.tobytes() == original.tobytes(), name
            """;

    private static final String WRITE_UNFIT = """
            import numpy as np
            array = np.arange(6).reshape(2, 3).astype('<i8')
            np.save('i8-6-big.npy', array.astype('>i8'))
            np.save('i8-6-fortran.npy', np.asfortranarray(array))
            np.save('i8-6-unsigned.npy', array.astype('<u8'))
            np.save('i8-6-dates.npy', array.astype('datetime64[ns]'))
            np.save('i8-6-objects.npy', array.astype(object))
            np.save('i8-6-fields.npy', np.zeros(6, [('x', '<i8')]))
            np.savez('i8-6-zip.npz', array)
            """;

    @TempDir
    Path folder;

    @Test
    void everyTypeShapeAndVersionComesBackToNumPyBitForBit() {
        List<String> files = python(WRITE).run().assertHealthy().lines();

        String refusals = Programs.job(3, Programs.Copy.class, files.toArray())
                .in(folder)
                .run()
                .assertHealthy()
                .out();

        assertThat(files).hasSize(72);
        assertThat(refusals).isEmpty();
        python(CHECK, files.toArray()).run().assertHealthy();
    }

    @Test
    void whatNumPyWritesAndNoArrayCanHoldIsRefusedWithItsCause() {
        python(WRITE_UNFIT).run().assertHealthy();
        Object[] files = Stream.of(
                        "big.npy fortran.npy unsigned.npy dates.npy objects.npy fields.npy zip.npz".split(" ", -1))
                .map(name -> "i8-6-" + name)
                .toArray();

        String refusals = Programs.job(1, Programs.Copy.class, files)
                .in(folder)
                .run()
                .assertHealthy()
                .out();

        assertThat(refusals)
                .hasLineCount(files.length)
                .containsSubsequence(
                        "big.npy: it is big-endian",
                        "fortran.npy: it is in Fortran order",
                        "unsigned.npy: its type is u8",
                        "dates.npy: its type is M8[ns]",
                        "objects.npy: its type is O",
                        "fields.npy: its type is structured",
                        "zip.npz: it is a zip archive");
    }

    @ShmemTest(pes = 2)
    void aFileThatAReleaseSavedStillLoadsAndIsStillWhatSaveWrites(Shmem shmem) throws IOException {
        Path stored = Command.ROOT.resolve("tests/src/test/resources/release/saved.npy");
        double[][] expected = {{0.5, -0.0, 1e300}, {Double.MIN_VALUE, Double.NEGATIVE_INFINITY, Double.NaN}};
        DoubleArray part = shmem.allocDoubles(3);

        shmem.world().load(stored, part);
        shmem.world().save(folder.resolve("again.npy"), part);

        assertThat(part.toArray()).isEqualTo(expected[shmem.myPe()]);
        assertThat(folder.resolve("again.npy")).hasSameBinaryContentAs(stored);
    }

    /** Debian's NumPy serves only Debian's Python, which need not be the first on the PATH. */
    private Command python(String script, Object... arguments) {
        Optional<Path> python = Stream.of((System.getenv("PATH") + ":/usr/bin").split(":", -1))
                .map(bin -> Path.of(bin, "python3"))
                .filter(Files::isExecutable)
                .filter(candidate ->
                        Command.of(candidate, "-c", "import numpy").run().status() == 0)
                .findFirst();
        if (python.isEmpty()) {
            System.out.println("Skipped a test of .npy files: no python3 on the PATH has NumPy.");
        }
        assumeTrue(python.isPresent(), "no python3 with NumPy");
        return Command.of(python.get(), "-c", script, List.of(arguments)).in(folder);
    }
}
