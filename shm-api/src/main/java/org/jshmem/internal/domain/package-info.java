/**
 * Domains: a grid that is cut into one <i>block</i> for each PE. A block is a Java array of the program's, with a
 * <i>halo</i> of its neighbours' points around it. {@link org.jshmem.internal.domain.DomainState} holds the pieces.
 */
@NullMarked
package org.jshmem.internal.domain;

import org.jspecify.annotations.NullMarked;
