package org.jshmem.tests.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.jshmem.internal.file.NpyHeader;
import org.jshmem.internal.file.NpyType;
import org.jshmem.tests.support.Effort;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The parser of {@code .npy} headers, on seeded random ones, whole and damaged. */
class NpyHeaderTest {
    private static final List<String> SPLINTERS = List.of(
            "(",
            ")",
            ",",
            "'",
            "\"",
            "{",
            "}",
            "[",
            ":",
            "-",
            "L",
            " ",
            "\n",
            "\0",
            "\u00ff",
            "True",
            "()",
            "''",
            "99999999999999999999",
            "4294967296,",
            "'shape': (1,),");

    private record Sample(int version, String text, NpyType type, ByteOrder order, boolean fortran, List<Long> shape) {}

    @Test
    void everySpellingOfAHeaderGivesItsTypeOrdersAndShape() throws IOException {
        Random random = new Random(1);
        for (int i = 0; i < 2000; i++) {
            Sample sample = sample(random);
            byte[] header = header(sample.version, sample.text);

            NpyHeader parsed = NpyHeader.parse(Arrays.copyOf(header, header.length + random.nextInt(9)));

            assertThat(parsed)
                    .as(sample.text)
                    .isEqualTo(new NpyHeader(sample.type, sample.order, sample.fortran, sample.shape, header.length));
            long numbersInAValue = sample.type.code.startsWith("c") ? 2 : 1;
            assertThat(parsed.count())
                    .as(sample.text)
                    .isEqualTo(sample.shape.stream().reduce(numbersInAValue, (a, b) -> a * b));
        }
    }

    @Test
    void aDamagedHeaderIsRefusedInOnePrintableLineOrElseIsSane() {
        Random random = new Random(2);
        int accepted = 0;
        int trials = Effort.of(30_000, 1_000_000);
        for (int i = 0; i < trials; i++) {
            byte[] damaged = damaged(random);
            try {
                NpyHeader header = NpyHeader.parse(damaged);
                assertThat(header.count()).isNotNegative();
                assertThat(header.bytes()).isBetween(10, damaged.length);
                accepted++;
            } catch (IOException refusal) {
                assertThat(refusal.getMessage()).matches("it[ -~]{10,250}");
            }
        }
        assertThat(accepted).as("harmless damage").isBetween(1, trials / 2);
    }

    @Test
    void everyPrefixOfAHeaderIsCutShort() throws IOException {
        byte[] whole = NpyHeader.format(NpyType.FLOAT64, 1, 1, 1, 1, 1, Long.MAX_VALUE);

        List<Long> shape = List.of(1L, 1L, 1L, 1L, 1L, Long.MAX_VALUE);
        assertThat(NpyHeader.parse(whole))
                .isEqualTo(new NpyHeader(NpyType.FLOAT64, ByteOrder.LITTLE_ENDIAN, false, shape, 128));
        assertThat(NpyHeader.parse(whole).count()).isEqualTo(Long.MAX_VALUE);
        for (int length = 0; length < whole.length; length++) {
            byte[] prefix = Arrays.copyOf(whole, length);
            assertThatIOException().isThrownBy(() -> NpyHeader.parse(prefix)).withMessageContaining("cut short");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            (3,)  | (-3,)                             | not made of lengths
            (3,)  | (3)                               | no tuple
            (3,)  | (4294967296, 4294967296)          | 2^63
            (3,)  | (99999999999999999999,)           | 2^63
            (3,)  | (3,), 'shape': (4,)               | repeated
            (3,)  | (3,), 'more': True                | keys
            (3,)  | __import__('os').system('false')  | unreadable
            False | 'no'                              | neither True nor False
            '<i8' | [('x', '<i8')]                    | structured
            """)
    void anAbsurdEntryIsNamed(String right, String wrong, String cause) {
        String text = "{'descr': '<i8', 'fortran_order': False, 'shape': (3,), }\n".replace(right, wrong);

        assertThatIOException()
                .isThrownBy(() -> NpyHeader.parse(header(1, text)))
                .withMessageContaining(cause);
    }

    @ParameterizedTest
    @ValueSource(strings = {"(", " ", "'", "'a':(),", "1,"})
    @Timeout(30)
    void theLongestHeaderOverflowsNoStack(String filler) {
        String text = "{'descr': '<i8', 'shape': (" + filler.repeat(9900 / filler.length()) + ")}\n";

        assertThatIOException()
                .isThrownBy(() -> NpyHeader.parse(header(2, text)))
                .withMessageContaining("malformed");
    }

    @SuppressWarnings("EnumOrdinal")
    private static Sample sample(Random random) {
        NpyType type = NpyType.values()[random.nextInt(NpyType.values().length)];
        char order = "<|>".charAt(random.nextInt(3));
        boolean fortran = random.nextBoolean();
        long[] shape = random.longs(random.nextInt(5), 0, 3000).toArray();
        String space = " ".repeat(random.nextInt(3));
        String suffix = random.nextInt(9) == 0 ? "L" : "";
        List<String> lengths =
                Arrays.stream(shape).mapToObj(length -> length + suffix).toList();
        List<String> entries = new ArrayList<>(List.of(
                "'descr':" + space + "'" + order + type.code + "'",
                "'fortran_order':" + space + (fortran ? "True" : "False"),
                "'shape':" + space + "(" + String.join("," + space, lengths) + (shape.length == 1 ? ",)" : ")")));
        Collections.shuffle(entries, random);
        String text = "{" + space + String.join("," + space, entries) + (random.nextBoolean() ? "," : "") + space + "}"
                + " ".repeat(random.nextInt(64)) + "\n";
        return new Sample(
                random.nextInt(1, 4),
                random.nextBoolean() ? text : text.replace('\'', '"'),
                type,
                order == '>' ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN,
                fortran,
                Arrays.stream(shape).boxed().toList());
    }

    /** Damages the text and keeps its length right, or else damages any bytes. */
    private static byte[] damaged(Random random) {
        Sample sample = sample(random);
        StringBuilder text = new StringBuilder(sample.text);
        int edits = random.nextInt(4);
        for (int edit = 0; edit < edits; edit++) {
            int at = random.nextInt(text.length());
            text.replace(at, at + random.nextInt(6), SPLINTERS.get(random.nextInt(SPLINTERS.size())));
        }
        byte[] header = header(sample.version, text.toString());
        if (edits == 0) {
            header[random.nextInt(random.nextBoolean() ? 12 : header.length)] = (byte) random.nextInt();
        }
        return header;
    }

    private static byte[] header(int version, String text) {
        ByteBuffer bytes =
                ByteBuffer.allocate((version == 1 ? 10 : 12) + text.length()).order(ByteOrder.LITTLE_ENDIAN);
        bytes.put("\u0093NUMPY".getBytes(ISO_8859_1)).putShort((short) version).putShort((short) text.length());
        return bytes.put(bytes.capacity() - text.length(), text.getBytes(ISO_8859_1))
                .array();
    }
}
