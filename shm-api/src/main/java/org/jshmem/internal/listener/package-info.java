/** Notifying the program's listeners. Internal to JShmem. */
@NullMarked
package org.jshmem.internal.listener;

import org.jspecify.annotations.NullMarked;
