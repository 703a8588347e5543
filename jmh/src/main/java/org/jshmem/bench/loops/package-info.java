/** Numerical loops with {@code int} indices, on symmetric arrays and on Java arrays. */
@NullMarked
package org.jshmem.bench.loops;

import org.jspecify.annotations.NullMarked;
