/** The profiler behind {@code shmemrun --profile}. Internal to the launcher: use {@code JobBuilder.profile}. */
@NullMarked
package org.jshmem.profile;

import org.jspecify.annotations.NullMarked;
