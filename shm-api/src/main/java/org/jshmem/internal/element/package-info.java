/** The six element types, and their comparisons and arithmetic. Internal to JShmem. */
@NullMarked
package org.jshmem.internal.element;

import org.jspecify.annotations.NullMarked;
