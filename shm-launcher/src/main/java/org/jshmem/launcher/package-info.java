/** {@code shmemrun}, and the same as a Java API. Start at {@link org.jshmem.launcher.Job#builder}. */
@NullMarked
package org.jshmem.launcher;

import org.jspecify.annotations.NullMarked;
