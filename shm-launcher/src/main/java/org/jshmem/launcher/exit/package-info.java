/** The launcher's exit statuses, and the exception that stops a job from starting. */
@NullMarked
package org.jshmem.launcher.exit;

import org.jspecify.annotations.NullMarked;
