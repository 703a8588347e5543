/** Waits and tests on a PE's own elements and store counters. Internal to JShmem. */
@NullMarked
package org.jshmem.internal.waiting;

import org.jspecify.annotations.NullMarked;
