/** Global arrays and {@code forEach}: loops, and whole programs whose twins are in {@code twins}. */
@NullMarked
package org.jshmem.bench.global;

import org.jspecify.annotations.NullMarked;
