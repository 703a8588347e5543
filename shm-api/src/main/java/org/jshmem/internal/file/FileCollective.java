package org.jshmem.internal.file;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.FileSystems;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Objects;
import org.jshmem.CollectiveMismatchException;
import org.jshmem.atomics.Words;
import org.jshmem.atomics.sync.TeamSlot;
import org.jshmem.heap.Memory;
import org.jshmem.heap.job.SharedText;
import org.jshmem.internal.element.Element;
import org.jshmem.internal.listener.Listeners;
import org.jshmem.internal.memory.Region;
import org.jshmem.internal.observer.Observers;
import org.jshmem.internal.observer.Span;
import org.jshmem.internal.team.Collective;
import org.jshmem.internal.team.CollectiveKind;
import org.jshmem.internal.team.Fingerprint;
import org.jshmem.internal.team.TeamState;
import org.jspecify.annotations.Nullable;

/**
 * One collective on a file, in which each member has a part. After each {@link #step} of I/O the members meet, so that
 * an error on one is thrown on all. A payload is a number and a text: first the part's size and the file's name, then
 * each step's outcome and its result or cause.
 */
abstract class FileCollective extends Collective {
    /** The JDK copies all of a Java array's write into a native buffer first, which it then keeps. */
    private static final int CHUNK_BYTES = 4 << 20;

    private static final int DONE = 0;
    private static final int NO_SUCH_FILE = 1;
    private static final int ACCESS_DENIED = 2;
    private static final int OTHER_ERROR = 3;

    /** I/O that gives a short text to the other members. */
    interface Step {
        String run() throws IOException;
    }

    /** The bytes of the parts of the members before this one, and of all. */
    long bytesBefore;

    long totalBytes;

    private final @Nullable Path file;
    private final @Nullable Region array;
    private final byte @Nullable [] bytes;
    private boolean interrupted;

    /** The part is the array or else the bytes. Tolerates null, which {@link #check} refuses on all members. */
    FileCollective(TeamState team, @Nullable Path file, @Nullable Region array, byte @Nullable [] bytes) {
        super(team);
        this.file = file;
        this.array = array;
        this.bytes = bytes;
    }

    /** Does the steps, once all have agreed on the file. */
    abstract void transfer(Path file, MemorySegment part);

    final void run(CollectiveKind kind) throws IOException {
        try {
            run(kind, Listeners.NO_PE, array != null ? array.bytes() : bytes != null ? bytes.length : 0);
        } catch (UncheckedIOException e) {
            throw Objects.requireNonNull(e.getCause());
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    @Override
    protected final void check() {
        String call = round.kind().label;
        if (file == null || (array == null && bytes == null)) {
            throw new NullPointerException(
                    call + ": the " + (file == null ? "file" : "part") + " is null; every member passes one");
        }
        if (!file.getFileSystem().equals(FileSystems.getDefault())) {
            throw new IllegalArgumentException(
                    call + ": " + file.toUri() + " is not on the default file system, so other PEs cannot open it");
        }
        if (array != null) {
            array.allocation.checkLive(call);
        }
    }

    @Override
    protected final long execute() {
        Path absolute = Objects.requireNonNull(file).toAbsolutePath();
        MemorySegment part = array != null ? array.segment() : MemorySegment.ofArray(Objects.requireNonNull(bytes));
        post(part.byteSize(), absolute.normalize().toString());
        round.agree(Fingerprint.of(round.kind(), element(), 0));
        for (int member = 0; member < team.size; member++) {
            checkSameFile(member);
            long size = Words.get(round.inbox(member));
            bytesBefore += member < team.me ? size : 0;
            totalBytes += size;
        }
        transfer(absolute, part);
        return 0;
    }

    @Override
    protected final void observeSource() {
        if (round.kind() == CollectiveKind.SAVE) {
            Observers.OBSERVER.local(round.kind().label, false, Span.of(Objects.requireNonNull(array)));
        }
    }

    @Override
    protected final void observeDest(long result) {
        if (round.kind() == CollectiveKind.LOAD) {
            Observers.OBSERVER.local(round.kind().label, true, Span.of(Objects.requireNonNull(array)));
        }
    }

    /** Does this member's I/O and waits for the others'. Returns member 0's result, or throws the first error. */
    final String step(Step step) {
        IOException own = null;
        interrupted |= Thread.interrupted(); // It would close the channel, and no other collective ends on it.
        try {
            post(DONE, step.run());
        } catch (IOException e) {
            own = e;
            post(outcomeOf(e), causeOf(e));
        }
        round.sync();
        for (int member = 0; member < team.size; member++) {
            long outcome = Words.get(round.inbox(member));
            if (outcome != DONE) {
                IOException error = error(outcome, member);
                error.initCause(member == team.me ? own : null);
                throw round.together(new UncheckedIOException(error));
            }
        }
        return text(round.inbox(0)).read();
    }

    final Element element() {
        return array == null ? Element.BYTE : array.element;
    }

    /** NumPy's code for an element type, without the byte order. */
    static String numpyType(Element element) {
        return (element == Element.FLOAT || element == Element.DOUBLE ? "f" : "i") + (1 << element.shift);
    }

    /** The next bytes of a part to read or write. */
    static ByteBuffer chunk(MemorySegment part, long from) {
        return part.asSlice(from, Math.min(CHUNK_BYTES, part.byteSize() - from)).asByteBuffer();
    }

    /** Not through {@code together}, since a team is unusable after any mismatch. */
    private void checkSameFile(int member) {
        String first = text(round.inbox(0)).read();
        String other = text(round.inbox(member)).read();
        if (!first.equals(other)) {
            String call = round.kind().label;
            throw new CollectiveMismatchException("the PEs disagree on a collective call. All members of a team must"
                    + " name the same file.\n  PE " + team.pes[0] + ": " + call + "(" + first + ")\n  PE "
                    + team.pes[member] + ": " + call + "(" + other + ")");
        }
    }

    private IOException error(long outcome, int member) {
        String name = String.valueOf(file);
        String cause =
                text(round.inbox(member)).read() + " (in " + round.kind().label + " on PE " + team.pes[member] + ")";
        return switch ((int) outcome) {
            case NO_SUCH_FILE -> new NoSuchFileException(name, null, cause);
            case ACCESS_DENIED -> new AccessDeniedException(name, null, cause);
            default -> new IOException(name + ": " + cause);
        };
    }

    private static int outcomeOf(IOException error) {
        return switch (error) {
            case NoSuchFileException _ -> NO_SUCH_FILE;
            case AccessDeniedException _ -> ACCESS_DENIED;
            default -> OTHER_ERROR;
        };
    }

    /** The JDK gives some causes by the exception's class alone. */
    private static String causeOf(IOException error) {
        return switch (error) {
            case NoSuchFileException e -> "no such file or folder: " + e.getFile();
            case AccessDeniedException e -> "permission denied: " + e.getFile();
            case FileSystemException e when e.getReason() != null -> e.getReason();
            default -> Objects.requireNonNullElse(error.getMessage(), error.toString());
        };
    }

    private void post(long number, String text) {
        Words.set(round.outbox(), number);
        text(round.outbox()).write(text);
    }

    private static SharedText text(long payload) {
        return new SharedText(Memory.ALL, payload + Long.BYTES, TeamSlot.PAYLOAD_BYTES - Long.BYTES);
    }
}
