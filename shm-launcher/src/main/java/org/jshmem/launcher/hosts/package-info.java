/** A job on several hosts: the launcher's side, each host's own launcher, and what they tell each other. */
@NullMarked
package org.jshmem.launcher.hosts;

import org.jspecify.annotations.NullMarked;
