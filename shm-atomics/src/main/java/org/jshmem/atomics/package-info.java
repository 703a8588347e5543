/** Atomics, waiting, barriers and locks. Internal to JShmem: they act on offsets in the job's file. */
@NullMarked
package org.jshmem.atomics;

import org.jspecify.annotations.NullMarked;
