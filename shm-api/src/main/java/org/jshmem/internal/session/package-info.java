/** From {@code init} to {@code close}, and allocation in between. Internal to JShmem. */
@NullMarked
package org.jshmem.internal.session;

import org.jspecify.annotations.NullMarked;
