/**
 * Mailboxes. Messages are gathered in a batch for each target, in the Java heap. A batch is copied, as one frame, to
 * the sender's lane in the target's memory, and from there to the target's Java heap, where its messages are handled.
 * So one message costs only array accesses, which are fast even before the JIT has compiled them. A <i>lone</i> message
 * is large enough to be a frame by itself, and skips the batch at both ends.
 */
@NullMarked
package org.jshmem.internal.mailbox;

import org.jspecify.annotations.NullMarked;
