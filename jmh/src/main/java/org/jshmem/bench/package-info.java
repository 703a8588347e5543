/** {@code shmembench}, and the comparison with Open MPI and bare C. */
@NullMarked
package org.jshmem.bench;

import org.jspecify.annotations.NullMarked;
