/** The small programs that are measured from a fresh start. */
@NullMarked
package org.jshmem.bench.cold;

import org.jspecify.annotations.NullMarked;
