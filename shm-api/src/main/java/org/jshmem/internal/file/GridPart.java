package org.jshmem.internal.file;

import org.jshmem.internal.grid.Layout;
import org.jshmem.internal.grid.Tiling;

/** A part that is one box of a grid. The file holds the whole grid, with its shape. */
public interface GridPart extends Part {
    Tiling tiling();

    /** Where this member's points lie in {@link #memory}. */
    Layout layout();

    /** Describes the grid and its tiling. Members whose descriptions differ get a mismatch. */
    String describeGrid();
}
