package org.jshmem.internal.file;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Objects;
import org.jshmem.internal.collective.Pipe;
import org.jshmem.internal.collective.Staging;
import org.jshmem.internal.grid.Cursor;
import org.jshmem.internal.grid.Layout;
import org.jshmem.internal.grid.Shuffle;
import org.jshmem.internal.grid.Tiling;
import org.jshmem.internal.team.CollectiveKind;
import org.jshmem.internal.team.TeamState;
import org.jspecify.annotations.Nullable;

/**
 * One {@code write} or {@code save}. Member 0 makes a {@link Draft}, all fill it at once, and member 0 commits it. A
 * member first writes the {@link Stripes} that are wholly its own. Then, in turns, each member collects one mixed stripe
 * from the others and writes that.
 */
public final class FileWrite extends PartCollective {
    private static final String SHARE_IT = "use a folder that all members share";

    private final Staging staging;

    /** On member 0 only. */
    private @Nullable Draft draft;

    /** Room for one stripe, once this member needs it. */
    private byte[] buffer = {};

    private FileWrite(TeamState team, Staging staging, @Nullable Path file, @Nullable Part part) {
        super(team, file, part);
        this.staging = staging;
    }

    /** Writes the members' bytes, with no header. */
    public static void write(TeamState team, Staging staging, @Nullable Path file, byte @Nullable [] mine)
            throws IOException {
        new FileWrite(team, staging, file, mine == null ? null : new Part.OfBytes(mine)).run(CollectiveKind.WRITE);
    }

    /** Saves the members' parts as a {@code .npy} file. */
    public static void save(TeamState team, Staging staging, @Nullable Path file, @Nullable Part part)
            throws IOException {
        new FileWrite(team, staging, file, part).run(CollectiveKind.SAVE);
    }

    @Override
    protected void observeSource() {
        part().observe(round.kind().label, false);
    }

    @Override
    void transfer(Path file, Tiling tiling, Layout layout) {
        byte[] header = round.kind() == CollectiveKind.SAVE
                ? NpyHeader.format(NpyType.of(part().element()), tiling.shape())
                : new byte[0];
        Stripes stripes = new Stripes(tiling, part().element().shift, header.length);
        try {
            String name = step(() -> createDraft(file), "its folder", SHARE_IT)[0];
            // The draft's name is random, so a member that finds it has member 0's folder.
            step(() -> openDraft(file, name), "a new file in its folder", SHARE_IT);
            step(() -> writeOwnStripes(stripes, layout));
            writeMixedStripes(stripes, layout, header);
            step(this::closeDraft);
            step(this::commit);
        } finally {
            if (draft != null) {
                draft.close();
            }
        }
    }

    private String createDraft(Path file) throws IOException {
        if (team.me > 0) {
            Files.readAttributes(Draft.followLinks(file).resolveSibling("."), BasicFileAttributes.class);
            return "";
        }
        draft = Draft.create(file);
        return draft.name();
    }

    private String openDraft(Path file, String name) throws IOException {
        channel = FileChannel.open(Draft.followLinks(file).resolveSibling(name), StandardOpenOption.WRITE);
        return "";
    }

    private String writeOwnStripes(Stripes stripes, Layout layout) throws IOException {
        for (long stripe : stripes.ownedBy(team.me)) {
            Cursor points = stripes.points(stripe, team.me, part().memory(), layout);
            MemorySegment bytes = points.nextRun();
            if (!bytes.isNative() || bytes.byteSize() < points.remaining()) {
                bytes = bufferFor(stripes, stripe);
                points.copyTo(Cursor.of(bytes));
            }
            write(stripes, stripe, bytes);
        }
        return "";
    }

    /** Each member takes consecutive stripes, so that one turn's lie far apart, and all members have some to send. */
    private void writeMixedStripes(Stripes stripes, Layout layout, byte[] header) {
        long[] mixed = stripes.mixed();
        int turns = Math.ceilDiv(mixed.length, team.size);
        for (int turn = 0; turn < turns; turn++) {
            long[] stripeOf = new long[team.size];
            for (int member = 0; member < team.size; member++) {
                int index = member * turns + turn;
                stripeOf[member] = index < mixed.length ? mixed[index] : -1;
            }
            long mine = stripeOf[team.me];
            MemorySegment bytes = mine < 0 ? MemorySegment.NULL : bufferFor(stripes, mine);
            if (mine == 0) {
                bytes.copyFrom(MemorySegment.ofArray(header));
            }
            new Shuffle() {
                @Override
                protected Cursor outgoing(int receiver) {
                    long stripe = stripeOf[receiver];
                    return stripe < 0 ? Cursor.empty() : stripes.points(stripe, team.me, part().memory(), layout);
                }

                @Override
                protected Cursor incoming(int sender) {
                    return mine < 0 ? Cursor.empty() : stripes.points(mine, sender, bytes, stripes.layoutOf(mine));
                }
            }.run(team, round, new Pipe(team, round, staging), stripes.bytes(0));
            step(() -> mine < 0 ? "" : write(stripes, mine, bytes));
        }
    }

    private MemorySegment bufferFor(Stripes stripes, long stripe) {
        if (buffer.length == 0) {
            buffer = new byte[stripes.bytes(0)]; // No stripe is longer than the first.
        }
        return MemorySegment.ofArray(buffer).asSlice(0, stripes.bytes(stripe));
    }

    private String write(Stripes stripes, long stripe, MemorySegment bytes) throws IOException {
        for (ByteBuffer rest = bytes.asByteBuffer(); rest.hasRemaining(); ) {
            Objects.requireNonNull(channel).write(rest, stripes.start(stripe) + rest.position());
        }
        return "";
    }

    /** Each member forces its own bytes: a network file system reports a full disk only here, to the writer. */
    private String closeDraft() throws IOException {
        try (FileChannel written = Objects.requireNonNull(channel)) {
            written.force(true);
        }
        return "";
    }

    private String commit() throws IOException {
        if (draft != null) {
            draft.commit();
        }
        return "";
    }
}
