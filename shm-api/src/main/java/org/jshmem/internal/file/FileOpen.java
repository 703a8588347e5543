package org.jshmem.internal.file;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Objects;
import org.jshmem.internal.team.CollectiveKind;
import org.jshmem.internal.team.Fingerprint;
import org.jshmem.internal.team.TeamState;
import org.jspecify.annotations.Nullable;

/** A collective that gives every member an open channel on one file, or on equal copies of it. */
public final class FileOpen extends FileCollective {
    /**
     * A member's channel, which the caller closes.
     *
     * @param size the bytes that the file had when the members compared it: the same on all, even if it has grown since
     */
    public record Opened(FileChannel channel, long size) {}

    private final String arguments;
    private final Runnable check;
    private @Nullable Opened opened;

    private FileOpen(TeamState team, @Nullable Path file, String arguments, Runnable check) {
        super(team, file);
        this.arguments = arguments;
        this.check = check;
    }

    /**
     * Opens a regular file for reading.
     *
     * @param arguments empty, or a comma and the call's other arguments as text. All members must agree on them
     * @param check throws if those arguments are wrong. Then every member throws, and the team stays usable
     * @throws IOException on every member. It is a {@code NoSuchFileException} only if no member has the file
     */
    public static Opened open(
            TeamState team, CollectiveKind kind, @Nullable Path file, String arguments, Runnable check)
            throws IOException {
        FileOpen call = new FileOpen(team, file, arguments, check);
        call.run(kind, 0);
        return Objects.requireNonNull(call.opened);
    }

    @Override
    protected void check() {
        super.check();
        check.run();
    }

    @Override
    void execute(Path file) {
        agree(Fingerprint.of(round.kind()), arguments);
        SharedFile shared = SharedFile.open(this, team, file);
        opened = new Opened(shared.channel(), shared.size());
        channel = null; // The caller closes it.
    }
}
