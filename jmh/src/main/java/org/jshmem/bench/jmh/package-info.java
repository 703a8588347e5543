/** JMH benchmarks. Each fork is PE 0 of a job of two PEs. */
@NullMarked
package org.jshmem.bench.jmh;

import org.jspecify.annotations.NullMarked;
