/**
 * Kernels as real codes have them, each a whole program that starts in a fresh JVM. Each is one class file, since it is
 * launched with only that on its class path. Its two forms are the same lines, on symmetric arrays and on Java arrays.
 */
@NullMarked
package org.jshmem.bench.kernels;

import org.jspecify.annotations.NullMarked;
