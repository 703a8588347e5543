/**
 * Mailboxes. Messages are gathered in a batch for each target, in the Java heap. A batch is copied, as one frame, to
 * the sender's lane in the target's memory, and from there to the target's Java heap, where its messages are handled.
 * So one message costs only array accesses, which are fast even before the JIT has compiled them. A larger
 * message is <i>direct</i>: it is written and read in the lane, and skips the batch at both ends.
 */
@NullMarked
package org.jshmem.internal.mailbox;

import org.jspecify.annotations.NullMarked;
