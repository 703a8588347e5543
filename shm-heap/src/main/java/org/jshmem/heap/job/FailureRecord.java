package org.jshmem.heap.job;

import java.io.Serializable;
import java.lang.foreign.MemorySegment;
import java.util.Optional;

/**
 * Why a PE failed, for the launcher to print once. The PE writes it at most once.
 *
 * <pre>
 *      0 +-----------------+
 *        | kind            |  0 until the other fields are complete; then 1 + the ordinal
 *      8 | origin          |
 *     16 +-----------------+
 *        | exception class |  text
 *  1 KiB +-----------------+
 *        | summary         |  text
 *  8 KiB +-----------------+
 *        | report          |  text, to the end of the record
 *        +-----------------+
 * </pre>
 */
@SuppressWarnings("EnumOrdinal") // Both sides have the same Version.LAYOUT, and so the same kinds.
public final class FailureRecord {
    private static final long KIND_OFFSET = 0;
    private static final long ORIGIN_OFFSET = 8;
    private static final long CLASS_OFFSET = 16;
    private static final long SUMMARY_OFFSET = 1024;
    private static final long REPORT_OFFSET = 8192;

    public enum Kind {
        /** The program's {@code main} was never called. */
        CANNOT_START,
        EXCEPTION,
        /** An exception that every PE involved throws, each with the whole story in its message. */
        COLLECTIVE_EXCEPTION
    }

    /**
     * The fields of a record.
     *
     * @param exceptionClass the name of the exception's class; empty if there is no exception
     * @param origin a hash of the stack frames, which is equal for exceptions that were thrown from one place
     * @param summary the exception's class and message
     * @param report the whole stack trace, or why the program cannot start
     */
    public record Cause(Kind kind, String exceptionClass, long origin, String summary, String report)
            implements Serializable {
        public static Cause cannotStart(String reason) {
            return new Cause(Kind.CANNOT_START, "", 0, reason, reason);
        }
    }

    private final ControlWords words;
    private final long bytes;

    FailureRecord(MemorySegment area) {
        words = new ControlWords(area);
        bytes = area.byteSize();
    }

    public void write(Cause cause) {
        words.set(ORIGIN_OFFSET, cause.origin());
        words.text(CLASS_OFFSET, SUMMARY_OFFSET).write(cause.exceptionClass());
        words.text(SUMMARY_OFFSET, REPORT_OFFSET).write(cause.summary());
        words.text(REPORT_OFFSET, bytes).write(cause.report());
        words.set(KIND_OFFSET, cause.kind().ordinal() + 1L); // Volatile and last: who sees it sees the rest.
    }

    /** Empty if the PE has not failed, or has not finished saying why. */
    public Optional<Cause> read() {
        int kind = (int) words.get(KIND_OFFSET);
        if (kind == 0) {
            return Optional.empty();
        }
        return Optional.of(new Cause(
                Kind.values()[kind - 1],
                words.text(CLASS_OFFSET, SUMMARY_OFFSET).read(),
                words.get(ORIGIN_OFFSET),
                words.text(SUMMARY_OFFSET, REPORT_OFFSET).read(),
                words.text(REPORT_OFFSET, bytes).read()));
    }
}
