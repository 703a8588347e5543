/** What runs inside each PE's JVM, around the program. It needs only the JDK and the library. */
@NullMarked
package org.jshmem.launcher.pe;

import org.jspecify.annotations.NullMarked;
