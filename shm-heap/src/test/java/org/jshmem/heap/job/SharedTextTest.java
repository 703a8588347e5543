package org.jshmem.heap.job;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class SharedTextTest {
    private final MemorySegment memory = Arena.ofAuto().allocate(4096, Long.BYTES);
    private final SharedText text = new SharedText(memory, 0, memory.byteSize());

    @Test
    void aWriterThatDiedHalfwayLeavesNoTextAndTheNextWriteMendsThat() {
        text.write("old text");
        memory.set(JAVA_INT, 0, memory.get(JAVA_INT, 0) | 1);
        memory.set(JAVA_BYTE, 8, (byte) 'n');

        assertThat(text.read()).isEmpty();
        text.write("new text");
        assertThat(text.read()).isEqualTo("new text");
    }

    @Test
    void aReaderNeverGetsPartsOfTwoTexts() throws InterruptedException {
        String first = "a".repeat(4000);
        String second = "b".repeat(3000);
        AtomicBoolean stop = new AtomicBoolean();
        Thread writer = Thread.ofPlatform().start(() -> {
            while (!stop.get()) {
                text.write(first);
                text.write(second);
            }
        });
        try {
            for (long start = System.nanoTime(); System.nanoTime() - start < 300_000_000; ) {
                assertThat(text.read()).isIn(first, second, "");
            }
        } finally {
            stop.set(true);
            writer.join();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "a", "ab", "abc"})
    void aTextThatIsTooLongIsCutBetweenCharacters(String edge) {
        text.write(edge + "😀".repeat(2000) + edge);

        assertThat(text.read()).matches(edge + "(😀){500,}+\n\\[\\.\\.\\.]\n(😀){500,}+" + edge);
    }
}
