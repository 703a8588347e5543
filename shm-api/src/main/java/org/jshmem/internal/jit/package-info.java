/** What the JIT must be told, so that a program's loops have one speed in every launch. */
@NullMarked
package org.jshmem.internal.jit;

import org.jspecify.annotations.NullMarked;
