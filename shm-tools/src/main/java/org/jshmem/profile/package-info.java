/**
 * The profiler behind {@code shmemrun --profile}. Internal: use {@code JobBuilder.profile}.
 *
 * <p>In each PE, {@code Profiler} counts calls into a shared file ({@code CounterLayout}); that side uses no library.
 * After the job, in the launcher, {@link org.jshmem.profile.Profiling} reads the file and writes the JSON and the page.
 */
@NullMarked
package org.jshmem.profile;

import org.jspecify.annotations.NullMarked;
