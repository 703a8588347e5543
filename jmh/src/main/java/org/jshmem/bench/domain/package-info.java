/** Stencils and halo exchanges: on a {@link org.jshmem.Domain}, and by hand on symmetric arrays. */
@NullMarked
package org.jshmem.bench.domain;

import org.jspecify.annotations.NullMarked;
