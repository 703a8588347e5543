/** The work of each warm metric. */
@NullMarked
package org.jshmem.bench.workloads;

import org.jspecify.annotations.NullMarked;
