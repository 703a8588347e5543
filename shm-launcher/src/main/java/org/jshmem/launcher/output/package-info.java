/** Carries the PEs' output, and the launcher's own messages, to the job's two streams. */
@NullMarked
package org.jshmem.launcher.output;

import org.jspecify.annotations.NullMarked;
