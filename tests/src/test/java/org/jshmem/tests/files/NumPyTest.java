package org.jshmem.tests.files;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jshmem.DoubleArray;
import org.jshmem.Shmem;
import org.jshmem.junit.ShmemTest;
import org.jshmem.tests.support.Command;
import org.jshmem.tests.support.NumPy;
import org.jshmem.tests.support.Outcome;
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

    /**
     * Writes files of every type and order, and beside each the elements that every type that may hold it must get. NumPy
     * casts int64 to float64 "safely" although that rounds. The large files need many tiles, cut along different axes.
     */
    private static final String WRITE_EVERY_KIND = """
            import itertools, numpy as np
            random = np.random.default_rng(2)
            types = 'b1 i1 i2 i4 i8 u1 u2 u4 u8 f2 f4 f8 c8 c16'.split()
            small = [*itertools.product(types, '<>', 'CF', [(43, 1, 2, 19)]),
                     *itertools.product(['u2', 'c8'], '>', 'F', [(7, 3), (2, 0, 3), ()])]
            large = [('f8', '<', 'F', (701, 903)), ('i8', '>', 'C', (400_003,)), ('u1', '<', 'F', (40, 53, 301)),
                     ('c8', '>', 'F', (150_001, 3)), ('f4', '<', 'F', (3, 300_001)), ('c16', '<', 'F', (301, 2, 307))]
            for number, (type, order, axes, shape) in enumerate([*small, *large]):
                dtype = np.dtype(order + type)
                array = np.frombuffer(random.bytes(int(np.prod(shape)) * dtype.itemsize), dtype).reshape(shape)
                if dtype.kind == 'b':
                    array = array.view('u1') > 127
                if dtype.kind in 'fc':
                    array = np.where(np.isnan(array), np.inf, array).astype(dtype)
                name = f'{number}-{type}-{axes}.npy'
                np.save(name, np.array(array, dtype, order=axes))
                numbers = np.stack([array.real, array.imag], -1) if dtype.kind == 'c' else np.asarray(array)
                whole = numbers.dtype.kind in 'biu'
                for target in 'i1 i2 i4 i8 f4 f8'.split():
                    same_bits = whole and target[0] == 'i' and numbers.itemsize == int(target[1])
                    if same_bits or np.can_cast(numbers.dtype, target) and not (whole and numbers.itemsize == 8):
                        numbers.astype(target).tofile(f'{name}.{target}')
                print(name, *numbers.shape, sep=',')
            """;

    private static final String WRITE_UNFIT = """
            import numpy as np
            array = np.arange(6).reshape(2, 3).astype('<i8')
            np.save('i8-6-complex.npy', array.astype('c16'))
            np.save('f4-6-double.npy', array.astype('f8'))
            np.save('f8-6-pairs.npy', array.astype('c16'))
            np.save('f8-6-quad.npy', array.astype(np.longdouble))
            np.save('i8-6-text.npy', array.astype('U2'))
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
    void everyNumericTypeLoadsInBothByteOrdersAndBothAxisOrders() {
        List<String> files = python(WRITE_EVERY_KIND).run().assertHealthy().lines();
        long expectations = Stream.of(folder.toFile().list())
                .filter(name -> !name.endsWith(".npy"))
                .count();

        assertThat(files).hasSize(14 * 2 * 2 + 6 + 6);
        for (int pes : new int[] {1, 2, 5}) {
            Outcome job = Programs.job(pes, Programs.LoadIntoEveryType.class, files.toArray())
                    .in(folder)
                    .run();

            assertThat(job.assertHealthy().lines()).hasSize(pes).containsOnly(expectations + " loads were right");
        }
    }

    @Test
    void whatNumPyWritesAndNoArrayCanHoldIsRefusedWithAdviceThatLosesNothing() {
        python(WRITE_UNFIT).run().assertHealthy();
        Object[] files = folder.toFile().list();

        String refusals = Programs.job(1, Programs.Copy.class, files)
                .in(folder)
                .run()
                .assertHealthy()
                .out();

        assertThat(refusals)
                .hasLineCount(files.length)
                .containsPattern("complex.npy: its type is c16.*load it into double")
                .containsPattern("double.npy: its type is f8.*load it into double")
                .contains("pairs.npy: it has 12 elements (a complex value loads as two)")
                .containsPattern("quad.npy: its type is f16.*view")
                .containsPattern("text.npy: its type is U2.*view")
                .contains("dates.npy: its type is M8[ns]")
                .contains("objects.npy: its type is O")
                .contains("fields.npy: its type is structured")
                .contains("zip.npz: it is a zip archive")
                .doesNotContain("astype");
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

    private Command python(String script, Object... arguments) {
        return NumPy.script(script, arguments).in(folder);
    }
}
