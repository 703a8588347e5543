package org.jshmem.internal.file;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.FileSystems;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.Objects;
import org.jshmem.atomics.Words;
import org.jshmem.atomics.sync.TeamSlot;
import org.jshmem.atomics.sync.WaitReport;
import org.jshmem.heap.Memory;
import org.jshmem.heap.ThisPe;
import org.jshmem.heap.job.SharedText;
import org.jshmem.internal.listener.Listeners;
import org.jshmem.internal.team.Collective;
import org.jshmem.internal.team.CollectiveKind;
import org.jshmem.internal.team.TeamState;
import org.jshmem.internal.team.TextArguments;
import org.jspecify.annotations.Nullable;

/**
 * One collective on a file. After each {@link #step} of I/O the members meet, so that an error on one is thrown on all.
 * A step's payload is its outcome, and then its result or cause as text.
 */
abstract class FileCollective extends Collective {
    private static final int DONE = 0;
    private static final int NO_SUCH_FILE = 1;
    private static final int ACCESS_DENIED = 2;
    private static final int OTHER_ERROR = 3;

    /** I/O that gives a short text to the other members. */
    interface Step {
        String run() throws IOException;
    }

    private final @Nullable Path file;

    /** The file that this member has open. The end of the call closes it. */
    @Nullable
    FileChannel channel;

    private boolean interrupted;

    /** Tolerates null, which {@link #check} refuses on all members. */
    FileCollective(TeamState team, @Nullable Path file) {
        super(team);
        this.file = file;
    }

    /** Does the work, starting with {@link #agree}. The path is absolute. */
    abstract void execute(Path file);

    /** The bytes are what listeners hear. */
    final void run(CollectiveKind kind, long bytes) throws IOException {
        try {
            run(kind, Listeners.NO_PE, bytes);
        } catch (UncheckedIOException e) {
            throw Objects.requireNonNull(e.getCause());
        } finally {
            closeChannel();
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    @Override
    protected void check() {
        String call = round.kind().label;
        if (file == null) {
            throw new NullPointerException(call + ": the file is null; every member passes one");
        }
        if (!file.getFileSystem().equals(FileSystems.getDefault())) {
            throw new IllegalArgumentException(
                    call + ": " + file.toUri() + " is not on the default file system, so other PEs cannot open it");
        }
    }

    @Override
    protected final long execute() {
        execute(Objects.requireNonNull(file).toAbsolutePath());
        return 0;
    }

    /**
     * Meets, and throws a mismatch unless all members have come with this fingerprint, file and further arguments.
     *
     * @param arguments empty, or a comma and the arguments as a mismatch shall show them
     */
    final void agree(int fingerprint, String arguments) {
        TextArguments.agree(
                team, fingerprint, Objects.requireNonNull(file).toAbsolutePath().normalize() + arguments);
    }

    /** Does this member's I/O and waits for the others'. Returns each member's result, or throws on all. */
    final String[] step(Step step) {
        return step(step, null, "");
    }

    /**
     * As {@link #step(Step)}, for I/O on something that every member must find.
     *
     * @param sought what that is, for the message if only some members find it
     * @param cure what the user can then do
     */
    final String[] step(Step step, @Nullable String sought, String cure) {
        IOException own = null;
        interrupted |= Thread.interrupted(); // It would close the channel, and no other collective ends on it.
        try {
            post(DONE, step.run());
        } catch (IOException e) {
            own = e;
            post(outcomeOf(e), causeOf(e));
        }
        round.sync();
        String[] results = new String[team.size];
        BitSet lacking = new BitSet();
        for (int member = 0; member < team.size; member++) {
            long outcome = Words.get(round.inbox(member));
            results[member] = textOf(member);
            if (outcome == NO_SUCH_FILE && sought != null) {
                lacking.set(member);
            } else if (outcome != DONE) {
                throw onAll(error(outcome == ACCESS_DENIED ? ACCESS_DENIED : OTHER_ERROR, member), own);
            }
        }
        // A program takes a NoSuchFileException for its first run, and would then save over the copies that exist.
        if (lacking.cardinality() == team.size) {
            throw onAll(error(NO_SUCH_FILE, 0), own);
        }
        if (!lacking.isEmpty()) {
            BitSet finding = new BitSet();
            finding.set(0, team.size);
            finding.andNot(lacking);
            throw refusal(sought + " is there for " + name(finding) + ", but not for " + name(lacking) + ": " + cure);
        }
        return results;
    }

    /** The exception for a cause that every member has found at the same step. */
    final UncheckedIOException refusal(String cause) {
        return onAll(new IOException(file + ": " + cause + " (in " + round.kind().label + ")"), null);
    }

    /** Returns, for instance, {@code PEs 2, 3 on host b}. */
    final String name(BitSet members) {
        BitSet pes = new BitSet();
        members.stream().forEach(member -> pes.set(team.pes[member]));
        return WaitReport.name(pes) + ThisPe.JOB.where(pes);
    }

    private UncheckedIOException onAll(IOException error, @Nullable IOException own) {
        error.initCause(own);
        return round.together(new UncheckedIOException(error));
    }

    private IOException error(int outcome, int member) {
        String name = String.valueOf(file);
        int pe = team.pes[member];
        String cause = textOf(member) + " (in " + round.kind().label + " on PE " + pe + ThisPe.JOB.where(pe) + ")";
        return switch (outcome) {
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

    private void closeChannel() {
        try {
            if (channel != null) {
                channel.close();
            }
        } catch (IOException e) {
            // Nothing is lost: the file was only read, or it is the draft of a call that has already failed.
        }
    }

    private void post(int outcome, String text) {
        Words.set(round.outbox(), outcome);
        text(round.outbox()).write(text);
    }

    private String textOf(int member) {
        return text(round.inbox(member)).read();
    }

    private static SharedText text(long payload) {
        return new SharedText(Memory.ALL, payload + Long.BYTES, TeamSlot.PAYLOAD_BYTES - Long.BYTES);
    }
}
