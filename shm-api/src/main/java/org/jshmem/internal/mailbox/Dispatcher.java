package org.jshmem.internal.mailbox;

import org.jshmem.Operation;
import org.jshmem.atomics.LongAccess;
import org.jshmem.heap.Memory;
import org.jshmem.heap.ThisPe;
import org.jshmem.heap.job.Ledger;
import org.jshmem.internal.listener.Listeners;
import org.jshmem.internal.memory.Allocation;
import org.jspecify.annotations.Nullable;

/** Runs the handler on each message of a batch. If the handler throws, the rest is kept for the next call. */
final class Dispatcher {
    final MessageReader reader;

    private final Ownership ownership;
    private final Runnable handler;
    private final BufferPool pool;
    private final UseCheck check;
    private final Buffer frame;
    private final long ledgerAddress;

    /** By sender: the messages handled before the present batch. */
    private final long[] handledFrom = new long[ThisPe.PES];

    /** The batch that is being handled, unless that is {@link #frame}. */
    private @Nullable Buffer pooled;

    private int sender;
    private int next;
    private int end;

    /** The messages whose handler has begun. */
    private long handled;

    /**
     * How many of those did not come from {@link #sender}. The end of a batch changes neither count, so a thread that
     * closes just as the last handler returns cannot read half an update.
     */
    private long handledFromOthers;

    Dispatcher(
            Allocation mailbox,
            Ownership ownership,
            Runnable handler,
            BufferPool pool,
            UseCheck check,
            int batchBytes) {
        this.ownership = ownership;
        this.handler = handler;
        this.pool = pool;
        this.check = check;
        ledgerAddress = Memory.flatAddress(ThisPe.offsetOf(ThisPe.NUMBER, mailbox.displacement()));
        frame = new Buffer(batchBytes);
        reader = new MessageReader(mailbox, frame);
    }

    /** Where the inbox puts a batch for {@link #dispatch(int, int, Owner)}. */
    byte[] frame() {
        return frame.bytes;
    }

    /** The messages handled so far. */
    long handled() {
        return handled;
    }

    boolean isInterrupted() {
        return next < end;
    }

    /** Drops the rest of the present batch. */
    void dropRest() {
        end = 0;
    }

    /** Brings the ledger up to date in the middle of a batch, for a PE that closes or exits inside a handler. */
    void publishCount() {
        LongAccess.setAtAddress(ledgerAddress + Ledger.handledOffset(sender), handled - handledFromOthers);
    }

    void dispatch(int from, int length, Owner owner) {
        sender = from;
        next = 0;
        end = length;
        run(owner, false);
    }

    /** Handles a batch that is in a buffer of the pool, and gives the buffer back. */
    void dispatch(Buffer batch, Owner owner) {
        pooled = batch;
        reader.use(batch);
        dispatch(batch.sender, batch.length, owner);
    }

    /** Handles a direct message, which lies at a file offset. */
    void dispatchDirect(int from, long offset, int count, Owner owner) {
        sender = from;
        reader.openInLane(offset, count);
        run(owner, true);
    }

    /** Goes on with the batch that an exception has interrupted. */
    void resume(Owner owner) {
        run(owner, false);
    }

    private void run(Owner owner, boolean isDirect) {
        handledFromOthers = handled - handledFrom[sender];
        owner.handling = true; // Already here, so that a listener cannot run handlers either.
        boolean notified = false;
        try {
            notified = Listeners.before(Operation.HANDLE, Listeners.NO_PE, 0);
            reader.source = sender;
            if (ThisPe.OBSERVED) {
                check.beforeHandling(sender);
            }
            if (isDirect) {
                handle(owner);
            } else {
                handleAll(owner);
            }
        } finally {
            try {
                leave(owner);
            } finally {
                Listeners.after(notified, Operation.HANDLE, Listeners.NO_PE, 0);
            }
        }
    }

    private void handleAll(Owner owner) {
        MessageReader message = reader;
        byte[] bytes = message.bytes;
        int at = next;
        try {
            while (at < end) {
                int length = bytes[at++] & 0xFF;
                if (length == Buffer.LONG_LENGTH) {
                    length = (int) Buffer.INT.get(bytes, at);
                    at += Integer.BYTES;
                }
                message.position = at;
                at += length;
                message.limit = at;
                handle(owner);
            }
        } finally {
            next = at;
        }
    }

    private void handle(Owner owner) {
        handled++;
        handler.run();
        owner.checkAllSent();
        if (ThisPe.OBSERVED) {
            check.afterHandler(reader.remaining());
        }
    }

    private void leave(Owner owner) {
        reader.close();
        owner.leaveHandler();
        if (pooled != null && !isInterrupted()) {
            pool.give(pooled);
            pooled = null;
            reader.use(frame);
        }
        // A handler may take any time. Meanwhile another thread may have closed, or be flushing for an exit.
        ownership.check("after a mailbox's handler");
        publishCount();
        handledFrom[sender] = handled - handledFromOthers;
    }
}
