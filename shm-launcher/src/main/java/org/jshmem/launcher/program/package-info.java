/** Turns a jar, a source file or a class into the command line of a PE's JVM. */
@NullMarked
package org.jshmem.launcher.program;

import org.jspecify.annotations.NullMarked;
