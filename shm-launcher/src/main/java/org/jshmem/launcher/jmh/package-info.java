/**
 * Runs a user's JMH benchmarks between PEs. These classes run beside the user's own copy of JMH, and never in the
 * launcher's JVM.
 *
 * <pre>
 * shmemrun benchmarks.jar
 *   JmhMain                  JMH's runner, which prints the results
 *     shmemrun               for each of JMH's forks
 *       JmhFork, as PE 0     JMH's fork, which is timed
 *       JmhFork, as PE 1...  the same benchmark, until PE 0 has finished
 * </pre>
 */
@NullMarked
package org.jshmem.launcher.jmh;

import org.jspecify.annotations.NullMarked;
