/** Jobs across hosts, on UCX: a PE's transport, and the agent that serves a host's memory. Internal to JShmem. */
@NullMarked
package org.jshmem.ucx;

import org.jspecify.annotations.NullMarked;
