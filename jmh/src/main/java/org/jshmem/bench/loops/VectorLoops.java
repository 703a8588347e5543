package org.jshmem.bench.loops;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.VectorSpecies;

/** Loops through the Vector API. They are apart, so that the other loops run in a JVM without that module. */
final class VectorLoops {
    private static final VectorSpecies<Double> SPECIES = DoubleVector.SPECIES_PREFERRED;
    private static final ByteOrder ORDER = ByteOrder.nativeOrder();

    private VectorLoops() {}

    static void addMultiple(double a, MemorySegment x, MemorySegment y) {
        long bytes = y.byteSize();
        long inVectors = bytes - bytes % SPECIES.vectorByteSize();
        for (long at = 0; at < inVectors; at += SPECIES.vectorByteSize()) {
            DoubleVector.fromMemorySegment(SPECIES, x, at, ORDER)
                    .mul(a)
                    .add(DoubleVector.fromMemorySegment(SPECIES, y, at, ORDER))
                    .intoMemorySegment(y, at, ORDER);
        }
        for (long at = inVectors; at < bytes; at += Double.BYTES) {
            y.set(JAVA_DOUBLE, at, y.get(JAVA_DOUBLE, at) + a * x.get(JAVA_DOUBLE, at));
        }
    }
}
