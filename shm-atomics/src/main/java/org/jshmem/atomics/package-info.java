/** Every load, store, atomic and fence on the job's file, by offset. Internal to JShmem. */
@NullMarked
package org.jshmem.atomics;

import org.jspecify.annotations.NullMarked;
