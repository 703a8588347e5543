/** The examples, written for the threads of one JVM. Each does the same work, and prints the same checksum. */
@NullMarked
package org.jshmem.bench.twins;

import org.jspecify.annotations.NullMarked;
