package org.jshmem.internal.file;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jshmem.internal.grid.Box;
import org.jshmem.internal.grid.Layout;
import org.jshmem.internal.grid.Tiling;
import org.jshmem.internal.team.CollectiveKind;
import org.jshmem.internal.team.TeamState;
import org.jspecify.annotations.Nullable;

/** One {@code load}. No member reads an element until all have opened the same file and accepted its header. */
public final class FileLoad extends PartCollective {
    private @Nullable NpyHeader header;

    private FileLoad(TeamState team, @Nullable Path file, @Nullable Part part) {
        super(team, file, part);
    }

    /** Fills the members' parts from a {@code .npy} file. */
    public static void load(TeamState team, @Nullable Path file, @Nullable Part part) throws IOException {
        new FileLoad(team, file, part).run(CollectiveKind.LOAD);
    }

    @Override
    protected void observeDest(long result) {
        part().observe(round.kind().label, true);
    }

    @Override
    void transfer(Path file, Tiling tiling, Layout layout) {
        SharedFile shared = SharedFile.open(this, team, file);
        step(() -> {
            header = NpyHeader.read(shared.channel());
            header.type().checkLoadsInto(part().element());
            checkShape(header, tiling.shape());
            header.checkSize(shared.size());
            return "";
        });
        step(() -> {
            read(shared, Objects.requireNonNull(header), tiling.box(team.me), layout);
            shared.checkUnwritten();
            return "";
        });
    }

    private void checkShape(NpyHeader header, long[] shape) throws IOException {
        String pairs = header.type().isComplex() ? " (a complex value loads as two)" : "";
        if (part() instanceof GridPart) {
            if (!Arrays.equals(header.loadedShape(), shape)) {
                throw new IOException("its shape is " + NpyHeader.tuple(header.loadedShape()) + pairs
                        + ", but the domain's is " + NpyHeader.tuple(shape) + ": make a domain of the file's shape,"
                        + " which shapeOf gives");
            }
        } else if (header.count() != shape[0] && part() instanceof SharePart) {
            throw new IOException("it has " + header.count() + " elements" + pairs + ", but the global array has "
                    + shape[0] + ": allocate one of the file's length, which shapeOf gives");
        } else if (header.count() != shape[0]) {
            throw new IOException("it has " + header.count() + " elements" + pairs + ", but the parts' lengths add up"
                    + " to " + shape[0] + ": pass slices that add up to the file's length");
        }
    }

    private void read(SharedFile shared, NpyHeader header, Box mine, Layout layout) throws IOException {
        Layout inFile = header.layout();
        Layout inMemory = layout;
        List<Box> boxes = List.of(mine);
        boolean isRange = !(part() instanceof GridPart);
        if (isRange && header.fortranOrder() && header.shape().size() > 1) {
            // The part is a range of the C order, which only the file's own shape can translate.
            inMemory = Layout.dense(header.loadedShape()).movedBy(-mine.start(0));
            boxes = Box.covering(header.loadedShape(), mine.start(0), mine.start(0) + mine.points());
        } else if (isRange) {
            inFile = Layout.dense(new long[] {header.count()});
        }
        try (BoxReader reader = new BoxReader(shared.channel(), header, inFile, part(), inMemory)) {
            for (Box box : boxes) {
                reader.read(box);
            }
        }
    }
}
