/** Mapping, allocating and backing the symmetric heaps. Internal to JShmem. */
@NullMarked
package org.jshmem.heap;

import org.jspecify.annotations.NullMarked;
