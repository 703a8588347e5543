/** Starts the PEs' processes, watches them, ends them, and says how the job went. */
@NullMarked
package org.jshmem.launcher.supervise;

import org.jspecify.annotations.NullMarked;
