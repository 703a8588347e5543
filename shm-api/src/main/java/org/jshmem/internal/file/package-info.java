/** A team's files: {@code write}, {@code save} and {@code load}, and NumPy's {@code .npy} format. */
@NullMarked
package org.jshmem.internal.file;

import org.jspecify.annotations.NullMarked;
