/** Waiting, the rendezvous of a team, the lock, and the proof that a wait can never end. Internal to JShmem. */
@NullMarked
package org.jshmem.atomics.sync;

import org.jspecify.annotations.NullMarked;
