/** The job's file. Internal to JShmem: an {@code offset} is a count of bytes from the start of that file. */
@NullMarked
package org.jshmem.heap;

import org.jspecify.annotations.NullMarked;
