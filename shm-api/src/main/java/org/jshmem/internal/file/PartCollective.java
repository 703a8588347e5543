package org.jshmem.internal.file;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Objects;
import org.jshmem.internal.grid.Box;
import org.jshmem.internal.grid.Layout;
import org.jshmem.internal.grid.Tiling;
import org.jshmem.internal.team.CollectiveKind;
import org.jshmem.internal.team.Fingerprint;
import org.jshmem.internal.team.TeamState;
import org.jspecify.annotations.Nullable;

/** A collective that moves each member's {@link Part} to or from a file. */
abstract class PartCollective extends FileCollective {
    private final @Nullable Part part;

    /** Tolerates null, which {@link #check} refuses on all members. */
    PartCollective(TeamState team, @Nullable Path file, @Nullable Part part) {
        super(team, file);
        this.part = part;
    }

    /**
     * Does the steps, once all have agreed on the call.
     *
     * @param layout where this member's points of the tiling lie in its part's memory
     */
    abstract void transfer(Path file, Tiling tiling, Layout layout);

    final void run(CollectiveKind kind) throws IOException {
        run(kind, part == null ? 0 : part.count() << part.element().shift);
    }

    final Part part() {
        return Objects.requireNonNull(part);
    }

    @Override
    protected final void check() {
        super.check();
        if (part == null) {
            throw new NullPointerException(round.kind().label + ": the part is null; every member passes one");
        }
        part.check(round.kind().label);
    }

    @Override
    final void execute(Path file) {
        int fingerprint = Fingerprint.of(round.kind(), part().element(), 0);
        if (part() instanceof GridPart block) {
            agree(fingerprint, ", " + block.describeGrid());
            transfer(file, block.tiling(), block.layout());
        } else {
            agree(fingerprint, "");
            round.setValue(part().count());
            round.sync();
            long[] counts = new long[team.size];
            Arrays.setAll(counts, round::value);
            Tiling tiling = Tiling.endToEnd(counts);
            Box mine = tiling.box(team.me);
            transfer(file, tiling, Layout.dense(tiling.shape()).movedBy(-mine.start(0)));
        }
    }
}
