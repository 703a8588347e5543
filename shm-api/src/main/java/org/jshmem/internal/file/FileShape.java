package org.jshmem.internal.file;

import java.io.IOException;
import java.nio.file.Path;
import org.jshmem.internal.team.CollectiveKind;
import org.jshmem.internal.team.Fingerprint;
import org.jshmem.internal.team.TeamState;
import org.jspecify.annotations.Nullable;

/** One {@code shapeOf}. */
public final class FileShape extends FileCollective {
    private long[] shape = {};

    private FileShape(TeamState team, @Nullable Path file) {
        super(team, file);
    }

    public static long[] of(TeamState team, @Nullable Path file) throws IOException {
        FileShape call = new FileShape(team, file);
        call.run(CollectiveKind.SHAPE_OF, 0);
        return call.shape;
    }

    @Override
    void execute(Path file) {
        agree(Fingerprint.of(round.kind()), "");
        SharedFile shared = SharedFile.open(this, team, file);
        step(() -> {
            NpyHeader header = NpyHeader.read(shared.channel());
            header.checkSize(shared.size());
            shape = header.loadedShape();
            return "";
        });
    }
}
