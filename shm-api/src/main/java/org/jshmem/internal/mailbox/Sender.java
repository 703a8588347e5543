package org.jshmem.internal.mailbox;

import org.jshmem.Operation;
import org.jshmem.heap.ThisPe;
import org.jshmem.internal.listener.Listeners;
import org.jshmem.internal.memory.Checks;
import org.jshmem.internal.observer.Observers;

/** A mailbox's calls that start and send messages, and its two writers: the program's, and the handlers'. */
public final class Sender {
    public final MessageWriter programsWriter;
    public final MessageWriter handlersWriter;

    /** A bit for each writer that has a message open, so that a send tests both with one load. */
    int openWriters;

    private final Endpoint endpoint;
    private final Ownership ownership;
    private final Outboxes outboxes;
    private final long mostToReserve;

    Sender(Endpoint endpoint, BufferPool pool, MailboxLayout layout) {
        this.endpoint = endpoint;
        ownership = endpoint.ownership;
        outboxes = endpoint.outboxes;
        mostToReserve = layout.mostToReserve();
        programsWriter = new MessageWriter(this, 1, ownership, outboxes, pool, layout.batchBytes);
        handlersWriter = new MessageWriter(this, 2, ownership, outboxes, pool, layout.batchBytes);
    }

    /** Starts a message, and returns whether it is in {@link #handlersWriter}. */
    public boolean begin(int pe) {
        return begin("to", pe);
    }

    /** Starts a message of one record, and returns its writer. */
    public MessageWriter withRecord(String call, int pe, Record message) {
        MessageWriter writer = begin(call, pe) ? handlersWriter : programsWriter;
        writer.putRecord(call, message);
        return writer;
    }

    private boolean begin(String call, int pe) {
        checkSender(call, pe);
        Owner owner = ownership.owner;
        if (owner.handling) {
            owner.noteStarted(handlersWriter);
            handlersWriter.open(pe);
            return true;
        }
        programsWriter.open(pe);
        return false;
    }

    public void send(int pe, long value) {
        checkSender("send", pe);
        Outbox outbox = outboxes.to(pe);
        boolean notified = announce(pe, Long.BYTES);
        boolean fits = outbox.fits(1 + Long.BYTES);
        try {
            if (!fits) {
                outbox.makeRoom(1 + Long.BYTES);
            }
            outbox.addFitting(value);
        } finally {
            Listeners.after(notified, Operation.SEND, pe, Long.BYTES);
        }
        endSend(outbox, fits);
    }

    public boolean trySend(int pe, long value) {
        checkSender("trySend", pe);
        Outbox outbox = outboxes.to(pe);
        if (!outbox.reserve(1 + Long.BYTES)) {
            return false;
        }
        boolean notified = announce(pe, Long.BYTES);
        outbox.addFitting(value);
        Listeners.after(notified, Operation.SEND, pe, Long.BYTES);
        return true;
    }

    public void send(int pe, byte[] source, int from, int count) {
        checkBytes("send", pe, source, from, count);
        if (count > MessageWriter.MOST_BYTES) {
            throw MessageWriter.tooLarge("send", count);
        }
        Outbox outbox = outboxes.to(pe);
        boolean fits = outbox.fits(Buffer.LONG_PREFIX_BYTES + count);
        add("send", outbox, source, from, count);
        endSend(outbox, fits);
    }

    public boolean trySend(int pe, byte[] source, int from, int count) {
        checkBytes("trySend", pe, source, from, count);
        if (count > mostToReserve) {
            throw neverFits(count);
        }
        Outbox outbox = outboxes.to(pe);
        if (!outbox.reserve(Buffer.LONG_PREFIX_BYTES + count)) {
            return false;
        }
        add("trySend", outbox, source, from, count);
        return true;
    }

    void send(MessageWriter writer, int pe, int count) {
        Outbox outbox = outboxes.to(pe);
        endSend(outbox, add(writer, outbox, count));
    }

    boolean trySend(MessageWriter writer, int pe, int count) {
        Outbox outbox = outboxes.to(pe);
        if (!outbox.hasReserved(writer.sizeInBatch())) {
            if (count > mostToReserve) {
                writer.close();
                throw neverFits(count);
            }
            moveWritersOut(); // Reserving may publish the batch, at whose end the message lies.
        }
        if (!outbox.reserve(writer.sizeInBatch())) {
            writer.close();
            return false;
        }
        add(writer, outbox, count);
        return true;
    }

    /** Gets the open messages out of their targets' batches, before anything else touches the batches. */
    void moveWritersOut() {
        if (isWriting()) {
            programsWriter.moveOut();
            handlersWriter.moveOut();
        }
    }

    boolean isWriting() {
        return openWriters != 0;
    }

    /** Throws if the program has started a message and not sent it. */
    void checkNothingUnsent(String call) {
        checkNothingUnsent(call, programsWriter);
    }

    /** Counts a message that the program has started, and can now never send, as one that is lost. */
    void countUnsent() {
        if (programsWriter.isUnsent()) {
            outboxes.to(programsWriter.target()).countUnsent();
        }
    }

    /** Brings every target's ledger up to date. A message that has been started counts too. */
    void publishCounts() {
        for (int pe = 0; pe < ThisPe.PES; pe++) {
            outboxes.to(pe).publishCount(programsWriter.isUnsent() && programsWriter.target() == pe);
        }
    }

    void killWriters() {
        programsWriter.kill();
        handlersWriter.kill();
    }

    /** Tells the observer and the listeners of a message. Returns what {@link Listeners#after} needs. */
    private boolean announce(int pe, int count) {
        if (ThisPe.OBSERVED) {
            Observers.OBSERVER.sending(endpoint.allocation, pe);
        }
        return Listeners.before(Operation.SEND, pe, count);
    }

    private void add(String call, Outbox outbox, byte[] source, int from, int count) {
        if (ThisPe.OBSERVED) {
            Observers.used(call, false, source, from, count);
        }
        boolean notified = announce(outbox.target, count);
        try {
            outbox.add(source, from, count);
        } finally {
            Listeners.after(notified, Operation.SEND, outbox.target, count);
        }
    }

    /** Returns whether the message was short, and fitted where it had been written. */
    private boolean add(MessageWriter writer, Outbox outbox, int count) {
        boolean notified = announce(outbox.target, count);
        boolean committed = writer.commit(outbox);
        try {
            if (!committed) {
                if (programsWriter.isOpen() && handlersWriter.isOpen()) {
                    moveWritersOut();
                }
                writer.moveTo(outbox);
            }
        } finally {
            Listeners.after(notified, Operation.SEND, outbox.target, count);
        }
        return committed;
    }

    private void endSend(Outbox outbox, boolean fitted) {
        if (!fitted) {
            endpoint.awaitRoom(outbox);
        }
        if (ThisPe.OBSERVED) {
            endpoint.actAsIfFull();
        }
    }

    private void checkBytes(String call, int pe, byte[] source, int from, int count) {
        checkSender(call, pe);
        Checks.buffer(call, from, count, source.length);
    }

    private void checkSender(String call, int pe) {
        ownership.check(call);
        if (isWriting()) {
            moveWritersOut();
            checkNothingUnsent(call, ownership.owner.handling ? handlersWriter : programsWriter);
        }
        Checks.pe(call, pe, ThisPe.PES);
    }

    private static void checkNothingUnsent(String call, MessageWriter writer) {
        if (writer.isUnsent() && writer.isCallers()) {
            throw new IllegalStateException(call + ": the message to PE " + writer.target()
                    + " has not been sent; end each to(pe) with send() first");
        }
        boolean isOrphan = writer.isUnsent();
        writer.close();
        if (isOrphan) {
            throw new IllegalStateException(call + ": a thread has ended without sending its message to PE "
                    + writer.target() + ", which is dropped; end each to(pe) with send()");
        }
    }

    private IllegalArgumentException neverFits(int count) {
        return new IllegalArgumentException("trySend: the message has " + count + " bytes, but the most that can fit at"
                + " once is " + mostToReserve + ", three quarters of this PE's share of the capacity; use send, or"
                + " allocate a larger mailbox");
    }
}
