package org.jshmem.internal.record;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.FutureTask;
import java.util.function.IntUnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@SuppressWarnings({"ArrayRecordComponent", "UnusedVariable", "SameNameButDifferent"})
class RecordTypeTest {
    enum Colour {
        RED,
        GREEN {
            @Override
            public String toString() {
                return "a constant with a class of its own";
            }
        },
        BLUE
    }

    record Primitives(boolean z, byte b, char c, short s, int i, long j, float f, double d) {}

    record Boxes(Boolean z, Byte b, Character c, Short s, Integer i, Long j, Float f, Double d) {}

    record Vectors(boolean[] z, byte[] b, char[] c, short[] s, int[] i, long[] j, float[] f, double[] d) {}

    sealed interface Shape {}

    sealed interface Round extends Shape {}

    record Nothing() implements Shape {}

    record Circle(double radius) implements Round, Shape {}

    record Group(String name, List<Shape> members, Shape[] spare) implements Shape {}

    record Everything(
            byte first,
            Primitives primitives,
            Boxes boxes,
            long middle,
            Vectors vectors,
            String text,
            Colour colour,
            Shape shape,
            Everything next,
            int[][] grid,
            List<List<String>> table,
            List<Integer>[] lists,
            List<Colour[]> palettes,
            char last) {}

    record Chain(Chain next) {}

    @ParameterizedTest
    @ValueSource(
            classes = {Everything.class, Primitives.class, Shape.class, String.class, Float.class, Character.class})
    void everyKindOfComponentMakesTheRoundTripBitForBit(Class<?> type) throws Exception {
        SplittableRandom random = new SplittableRandom(26);
        for (int round = 0; round < 300; round++) {
            Object value = Values.random(type, random, 0);

            Object copy = read(type, write(value));

            assertThat(Values.content(copy)).as("round %d", round).isEqualTo(Values.content(value));
            if (value instanceof Record key) {
                assertThat(RecordType.owner((Record) copy, 1 << 30)).isEqualTo(RecordType.owner(key, 1 << 30));
            }
        }
    }

    @Test
    void theShortcutForFlatRecordsUsesTheSameBytes() throws Exception {
        Object value = Values.random(Primitives.class, new SplittableRandom(1), 0);
        RecordType type = RecordType.of("test", Primitives.class);
        byte[] bytes = new byte[type.flatBytes];

        type.putFlat(value, bytes, 0);

        assertThat(bytes).isEqualTo(write(value));
        assertThat(type.getFlat(bytes, 0)).isEqualTo(value);
        assertThat(type.isFlatAt(bytes, 0, bytes.length)).isTrue();
        assertThat(type.isFlatAt(bytes, 0, bytes.length - 1)).isFalse();
        assertThat(RecordType.of("test", Circle.class).isFlatAt(bytes, 0, bytes.length))
                .isFalse();
    }

    @Test
    void listsArriveModifiableAndTheConstructorRuns() {
        record Sorted(List<? extends String> words) {
            Sorted {
                words.sort(null);
            }
        }
        List<String> words = new ArrayList<>(List.of("b"));
        Sorted value = new Sorted(words);
        words.add("a");

        assertThat(read(Sorted.class, write(value)).words().toString()).isEqualTo("[a, b]");
    }

    @Test
    void aThousandLevelsFitASmallStack() throws Exception {
        FutureTask<Integer> levels = new FutureTask<>(() -> {
            Shape shape = new Nothing();
            for (int level = 1; level < 1000; level++) {
                shape = new Group("", List.of(shape), null);
            }
            for (int round = 0; round < 50; round++) { // Frames differ in size from one compiler to the next.
                shape = read(Shape.class, write(shape));
                assertThat(RecordType.owner((Record) shape, 1)).isZero();
            }
            int depth = 1;
            for (; shape instanceof Group group; depth++) {
                shape = group.members().getFirst();
            }
            return depth;
        });
        new Thread(null, levels, "deep", 256 << 10).start();

        assertThat(levels.get()).isEqualTo(1000);
    }

    @Test
    void aDeeperValueOrOneThatContainsItselfIsRefused() {
        Chain chain = null;
        for (int level = 0; level < 1001; level++) {
            chain = new Chain(chain);
        }
        Group loop = new Group("", new ArrayList<>(), null);
        loop.members().add(loop);

        assertThat(write(chain.next())).hasSize(Long.BYTES + 1001);
        for (Record value : List.of(chain, loop)) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> write(value))
                    .withMessageContaining("more than 1,000 records deep, or contains itself");
            assertThatIllegalArgumentException().isThrownBy(() -> RecordType.owner(value, 2));
        }
    }

    static final class Here {
        enum Side {
            BUY,
            SELL,
            HOLD
        }

        sealed interface Event {}

        record Order(long id, Side side, List<Order> parts) implements Event {}

        record Cancel(long id) implements Event {}

        record Point(int x, int y) {}

        record Line(Point from) {}
    }

    static final class There {
        enum Side {
            SELL,
            BUY
        }

        sealed interface Event {}

        record Order(long id, Side side, List<Order> parts) implements Event {}

        record Point(int y, int x) {}

        record Line(Point from) {}
    }

    @Test
    void copiesOfATypeMatchByTheirNames() {
        Here.Order order = new Here.Order(1, Here.Side.BUY, List.of(new Here.Order(2, Here.Side.SELL, null)));
        There.Order same = new There.Order(1, There.Side.BUY, List.of(new There.Order(2, There.Side.SELL, null)));

        assertThat(read(There.Order.class, write(order))).isEqualTo(same);
        assertThat(read(There.Event.class, write(order))).isEqualTo(same);
        assertThat(RecordType.owner(order, 1 << 30)).isEqualTo(RecordType.owner(same, 1 << 30));
    }

    @Test
    void whatDiffersInAnyNameIsRefusedAndBothTypesAreShown() {
        refusedAs(There.Point.class, new Here.Point(1, 2), "Point(int y, int x) is wanted", "is Point(int x, int y)");
        refusedAs(There.Line.class, new Here.Line(null), "Line(Point(int y, int x) from) is wanted");
        refusedAs(There.Event.class, new Here.Cancel(1), "sealed Event is wanted", "Cancel(long id)");
        refusedAs(There.Order.class, new Here.Order(1, Here.Side.HOLD, null), "Side has a constant");
        refusedAs(Long.class, 1.0, "Long is wanted", "is Double");
    }

    @Test
    void aRecordThatIsCutShortIsRefused() throws Exception {
        byte[] whole = write(Values.random(Everything.class, new SplittableRandom(3), 0));
        for (int length = 0; length < whole.length; length += 1 + length / 50) {
            byte[] cut = Arrays.copyOf(whole, length);

            assertThatIllegalArgumentException().isThrownBy(() -> read(Everything.class, cut));
        }
    }

    record WithMap(Map<String, Long> counts) {}

    record Outer(List<WithMap> inner) {}

    record Generic<T>(T value) {}

    record Untyped(List<?> values) {}

    sealed interface Mixed {}

    static final class NoRecord implements Mixed {}

    sealed interface Twins {
        record Twin() implements Twins {}
    }

    record Twin() implements Twins {}

    @Test
    void aTypeThatCannotTravelIsNamedBeforeAnyValueIsSeen() throws ClassNotFoundException {
        Map.of(
                        Outer.class,
                        "java.util.Map<java.lang.String, java.lang.Long> in the component counts of",
                        Generic.class,
                        "the type variable T in the component value",
                        Untyped.class,
                        "java.lang.Object in the component values",
                        Mixed.class,
                        "NoRecord, which is not a record",
                        Twins.class,
                        "rename one",
                        ArrayList.class,
                        "java.util.ArrayList is not a record",
                        long.class,
                        "a box such as Long",
                        Class.forName("jdk.net.UnixDomainPrincipal"),
                        "add \"opens jdk.net;\"")
                .forEach((type, cause) -> assertThatIllegalArgumentException()
                        .isThrownBy(() -> RecordType.of("send", type))
                        .withMessageStartingWith("send: ")
                        .withMessageContaining(cause));
    }

    @Test
    void moreBytesThanTheLimitAreRefused() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> RecordType.of("test", String.class)
                        .write("x".repeat(89), new Encoder("test", new byte[0], 100, false)))
                .withMessageContaining("more than 100 bytes");
    }

    @Test
    void equalKeysHaveOneOwnerWhateverTheirNaNs() {
        record Key(double d, float f, Double boxed, double[] array) {}
        double other = Double.longBitsToDouble(-1);

        assertThat(RecordType.owner(new Key(other, Float.intBitsToFloat(-1), other, new double[] {other}), 1 << 30))
                .isEqualTo(RecordType.owner(
                        new Key(Double.NaN, Float.NaN, Double.NaN, new double[] {Double.NaN}), 1 << 30));
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 5, 8, 64})
    void keysInPatternsAreSpreadEvenly(int members) {
        record Cell(int x, int y) {}
        record Path(byte[] steps) {}
        List<IntUnaryOperator> owners = List.of(
                i -> Hash.owner(i, members),
                i -> Hash.owner((long) i * members, members),
                i -> Hash.owner((long) i << 47, members),
                i -> Hash.owner("key" + i, members),
                i -> Hash.owner(
                        Integer.toBinaryString(i | 1 << 16).replace("0", "Aa").replace("1", "BB"), members),
                i -> RecordType.owner(new Cell(i >> 8, i & 255), members),
                i -> RecordType.owner(new Cell(i, i), members),
                i -> RecordType.owner(new Circle(i), members),
                i -> RecordType.owner(new Path(new byte[] {(byte) i, (byte) (i >> 8)}), members));
        int keys = 1 << 15;
        double mean = (double) keys / members;
        for (IntUnaryOperator owner : owners) {
            int[] counts = new int[members];
            for (int i = 0; i < keys; i++) {
                counts[owner.applyAsInt(i)]++;
            }

            assertThat(Arrays.stream(counts))
                    .as("pattern %d", owners.indexOf(owner))
                    .allMatch(count -> Math.abs(count - mean) < 5 * Math.sqrt(mean));
        }
    }

    private static void refusedAs(Class<?> type, Object value, String... mentions) {
        byte[] bytes = write(value);
        assertThatIllegalArgumentException().isThrownBy(() -> read(type, bytes)).withMessageContainingAll(mentions);
    }

    private static byte[] write(Object value) {
        Encoder out = new Encoder("test", new byte[0], 1 << 30, false);
        RecordType.of("test", value.getClass()).write(value, out);
        return out.toArray();
    }

    private static <T> T read(Class<T> type, byte[] bytes) {
        Decoder in = new Decoder("test", bytes, 0, bytes.length);
        T value = type.cast(RecordType.of("test", type).read(in));
        assertThat(in.remaining()).isZero();
        return value;
    }
}
