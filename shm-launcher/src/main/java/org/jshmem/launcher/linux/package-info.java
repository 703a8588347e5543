/** What the launcher needs of Linux beyond the JDK: files without a name, and CPU affinity. */
@NullMarked
package org.jshmem.launcher.linux;

import org.jspecify.annotations.NullMarked;
