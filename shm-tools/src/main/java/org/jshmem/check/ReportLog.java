package org.jshmem.check;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jshmem.heap.job.Sizes;

/**
 * What the PEs have to tell the launcher, each thing once for the whole job. An entry is a hash of its key, the length
 * of its text, and the text in UTF-8, padded to whole words.
 */
final class ReportLog {
    private static final VarHandle LONG = JAVA_LONG.varHandle();
    private static final long TEXT = 16;

    /** Races leave this much room for the notes. */
    private static final long RESERVED = 8 * Sizes.KIB;

    private final CheckFile file;
    private final Map<String, String> findings = new LinkedHashMap<>();

    ReportLog(CheckFile file) {
        this.file = file;
    }

    void race(String key, String report) {
        Raw.setVolatile(file.base + CheckLayout.RACED, 1);
        if (!append(key, report, RESERVED)) {
            note("there are more data races, which are not shown");
        }
        keep(key, report);
    }

    /** The check is incomplete. A loop may say so again and again, so only the first time goes to the shared log. */
    void failure(String text) {
        if (keep(text, text)) {
            note(text);
        }
    }

    void note(String text) {
        append(text, text, 0);
    }

    /** The races and failures that this PE has met since the last call, whether or not a peer reported them first. */
    List<String> takeFindings() {
        synchronized (findings) {
            List<String> taken = List.copyOf(findings.values());
            findings.clear();
            return taken;
        }
    }

    /** For the launcher: adds the texts from an offset in the log on, and returns the offset after them. */
    static long read(MemorySegment file, long from, List<String> texts) {
        long end = (long) LONG.getAcquire(file, CheckLayout.LOG_USED);
        for (long at = from, bytes; at < end; at += entryBytes(bytes)) {
            bytes = file.get(JAVA_LONG, CheckLayout.LOG + at + Long.BYTES);
            texts.add(
                    new String(file.asSlice(CheckLayout.LOG + at + TEXT, bytes).toArray(JAVA_BYTE), UTF_8));
        }
        return end;
    }

    /** Returns whether the finding is new. */
    private boolean keep(String key, String text) {
        synchronized (findings) {
            return findings.putIfAbsent(key, text) == null;
        }
    }

    /** Returns false if there is no room. */
    private boolean append(String key, String text, long reserved) {
        long hash = UUID.nameUUIDFromBytes(key.getBytes(UTF_8)).getLeastSignificantBits();
        byte[] bytes = text.getBytes(UTF_8);
        long log = file.base + CheckLayout.LOG;
        file.lock(file.base + CheckLayout.LOG_LOCK);
        try {
            long used = Raw.get(file.base + CheckLayout.LOG_USED);
            for (long at = 0; at < used; at += entryBytes(Raw.get(log + at + Long.BYTES))) {
                if (Raw.get(log + at) == hash) {
                    return true;
                }
            }
            if (used + entryBytes(bytes.length) > CheckLayout.LOG_BYTES - reserved) {
                return false;
            }
            Raw.set(log + used, hash);
            Raw.set(log + used + Long.BYTES, bytes.length);
            MemorySegment.copy(bytes, 0, Raw.ALL, JAVA_BYTE, log + used + TEXT, bytes.length);
            // A release, since the launcher reads without the lock.
            Raw.setRelease(file.base + CheckLayout.LOG_USED, used + entryBytes(bytes.length));
            return true;
        } finally {
            Raw.setRelease(file.base + CheckLayout.LOG_LOCK, 0);
        }
    }

    private static long entryBytes(long textBytes) {
        return TEXT + Sizes.alignUp(textBytes, Long.BYTES);
    }
}
