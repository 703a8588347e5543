/** A text file's lines, shared out among a team's members. */
@NullMarked
package org.jshmem.internal.lines;

import org.jspecify.annotations.NullMarked;
