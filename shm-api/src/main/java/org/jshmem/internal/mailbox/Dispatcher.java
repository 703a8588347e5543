package org.jshmem.internal.mailbox;

import org.jshmem.Operation;
import org.jshmem.heap.ThisPe;
import org.jshmem.internal.listener.Listeners;
import org.jshmem.internal.memory.Allocation;
import org.jshmem.internal.observer.Observers;
import org.jspecify.annotations.Nullable;

/** Runs the handler on each message of a batch. If it throws, the rest of the batch is kept for the next call. */
final class Dispatcher {
    final MessageReader reader;

    private final Allocation mailbox;
    private final Runnable handler;
    private final BufferPool pool;
    private final Buffer frame;
    private @Nullable Buffer large;
    private int sender;
    private int next;
    private int end;
    private long handled;

    Dispatcher(Allocation mailbox, Runnable handler, BufferPool pool, int batchBytes) {
        this.mailbox = mailbox;
        this.handler = handler;
        this.pool = pool;
        frame = new Buffer(batchBytes);
        reader = new MessageReader(frame);
    }

    /** Where the inbox puts a batch for {@link #dispatch}. */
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

    int sender() {
        return sender;
    }

    void dispatch(int from, int length, Owner owner) {
        sender = from;
        next = 0;
        end = length;
        resume(owner);
    }

    /** Handles a batch that came in pieces, and gives its buffer back. */
    void dispatchLarge(int from, Buffer batch, Owner owner) {
        large = batch;
        reader.use(batch);
        dispatch(from, batch.length, owner);
    }

    void resume(Owner owner) {
        owner.handling = true; // Already here, so that a listener cannot run handlers either.
        boolean notified = false;
        try {
            notified = Listeners.before(Operation.HANDLE, Listeners.NO_PE, 0);
            reader.source = sender;
            if (ThisPe.OBSERVED) {
                Observers.OBSERVER.handling(mailbox, sender);
            }
            handleAll(owner);
        } finally {
            reader.close();
            owner.leaveHandler();
            if (large != null && !isInterrupted()) {
                pool.give(large);
                large = null;
                reader.use(frame);
            }
            Listeners.after(notified, Operation.HANDLE, Listeners.NO_PE, 0);
        }
        // A handler may take any time, and after a close the lanes may be the next session's arrays.
        mailbox.epoch.checkOpen("after a mailbox's handler");
    }

    private void handleAll(Owner owner) {
        MessageReader message = reader;
        byte[] bytes = message.bytes;
        int stop = end;
        int at = next;
        int count = 0;
        try {
            while (at < stop) {
                int length = bytes[at++] & 0xFF;
                if (length == Buffer.LONG_LENGTH) {
                    length = (int) Buffer.INT.get(bytes, at);
                    at += Integer.BYTES;
                }
                message.position = at;
                at += length;
                message.limit = at;
                count++;
                handler.run();
                owner.checkAllSent();
            }
        } finally {
            next = at;
            handled += count;
        }
    }
}
