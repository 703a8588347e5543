/** Allocations, runs of elements within them, and the checks that guard every access. Internal to JShmem. */
@NullMarked
package org.jshmem.internal.memory;

import org.jspecify.annotations.NullMarked;
