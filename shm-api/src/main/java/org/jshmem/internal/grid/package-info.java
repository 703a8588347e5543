/**
 * Grids of points that are cut among a team, as files and domains both need them. A point's <i>position</i> is its
 * number in the C order of the whole grid, and its <i>index</i> is its place in some memory.
 */
@NullMarked
package org.jshmem.internal.grid;

import org.jspecify.annotations.NullMarked;
