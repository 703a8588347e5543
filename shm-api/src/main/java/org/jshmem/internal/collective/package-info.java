/** The barrier, and the collectives that move and combine data. Internal to JShmem. */
@NullMarked
package org.jshmem.internal.collective;

import org.jspecify.annotations.NullMarked;
