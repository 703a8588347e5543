/**
 * A team's files: how members open one file together, replace one, and read and write NumPy's {@code .npy} format.
 * The calls start at {@link org.jshmem.internal.file.FileWrite}, {@link org.jshmem.internal.file.FileLoad} and
 * {@link org.jshmem.internal.file.FileOpen}.
 */
@NullMarked
package org.jshmem.internal.file;

import org.jspecify.annotations.NullMarked;
