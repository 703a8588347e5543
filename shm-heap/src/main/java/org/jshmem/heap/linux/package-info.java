/** System calls, and what Linux says of the machine. Internal to JShmem. */
@NullMarked
package org.jshmem.heap.linux;

import org.jspecify.annotations.NullMarked;
