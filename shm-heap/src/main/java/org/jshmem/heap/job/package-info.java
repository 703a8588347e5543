/**
 * The job's file: its layout, its header and its PE blocks. Internal to JShmem.
 * An <i>offset</i> counts bytes from the start of that file.
 */
@NullMarked
package org.jshmem.heap.job;

import org.jspecify.annotations.NullMarked;
