/** What times a workload inside a job, and the figures that come of it. */
@NullMarked
package org.jshmem.bench.harness;

import org.jspecify.annotations.NullMarked;
