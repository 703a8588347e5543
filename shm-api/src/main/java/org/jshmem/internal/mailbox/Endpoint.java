package org.jshmem.internal.mailbox;

import java.util.BitSet;
import java.util.Objects;
import java.util.StringJoiner;
import org.jshmem.Operation;
import org.jshmem.atomics.sync.Wait;
import org.jshmem.atomics.sync.WaitReport;
import org.jshmem.heap.ThisPe;
import org.jshmem.internal.listener.Listeners;
import org.jshmem.internal.memory.Allocation;
import org.jshmem.internal.memory.Checks;
import org.jshmem.internal.observer.Observers;
import org.jshmem.internal.session.Allocations;
import org.jshmem.internal.team.CollectiveKind;
import org.jshmem.internal.team.TeamState;
import org.jspecify.annotations.Nullable;

/** One PE's side of a mailbox: who may call it, and what each call waits for. */
public final class Endpoint {
    public final MessageReader reader;
    public final MessageWriter programsWriter;
    public final MessageWriter handlersWriter;

    private final Allocations allocations;
    private final Allocation allocation;
    private final Outboxes outboxes;
    private final Dispatcher dispatcher;
    private final Inbox inbox;
    private final MailboxWait wait;
    private final Finish finish;

    /** The last owner. It changes under this object's lock, which hands all other state from thread to thread. */
    private Owner owner = Owner.current();

    /**
     * The owner's thread id, or 0 if there is none or the mailbox is dead. It is not volatile, since a thread that
     * finds its own id here wrote it itself, and any other takes the lock.
     */
    private long ownerId;

    private Endpoint(
            TeamState world, Allocations allocations, Allocation allocation, MailboxLayout layout, Runnable handler) {
        this.allocations = allocations;
        this.allocation = allocation;
        long displacement = allocation.displacement();
        long ownBlock = ThisPe.offsetOf(ThisPe.NUMBER, displacement);
        Link[] links = new Link[ThisPe.PES];
        for (int pe = 0; pe < links.length; pe++) {
            links[pe] = new Link(layout, displacement, pe);
        }
        BufferPool pool = new BufferPool(layout.capacity());
        outboxes = new Outboxes(links, pool, layout, ownBlock);
        dispatcher = new Dispatcher(allocation, handler, pool, layout.batchBytes);
        inbox = new Inbox(links, pool, dispatcher, layout, ownBlock);
        wait = new MailboxWait(world.epoch, inbox, outboxes);
        finish = new Finish(world, this, inbox, outboxes, wait, displacement);
        reader = dispatcher.reader;
        programsWriter = new MessageWriter(this, outboxes, pool, layout.batchBytes);
        handlersWriter = new MessageWriter(this, outboxes, pool, layout.batchBytes);
    }

    /**
     * Allocates a mailbox; a collective of the world.
     *
     * @param handler handles the message that {@link #reader} holds; null is refused on all PEs
     */
    public static Endpoint allocate(
            TeamState world, Allocations allocations, long capacity, @Nullable Runnable handler) {
        MailboxLayout layout = new MailboxLayout(capacity);
        Allocation allocation = allocations.block(
                CollectiveKind.ALLOC_MAILBOX,
                layout.bytes(),
                MailboxLayout.SPACING,
                capacity,
                () -> checkArguments(capacity, handler));
        Endpoint endpoint = new Endpoint(world, allocations, allocation, layout, Objects.requireNonNull(handler));
        allocation.onDeath(endpoint::die);
        return endpoint;
    }

    /** Starts a message, and returns whether it is in {@link #handlersWriter}. */
    public boolean begin(int pe) {
        checkSender("to", pe);
        if (owner.handling) {
            owner.noteStarted(handlersWriter);
            handlersWriter.open(pe, ownerId);
            return true;
        }
        programsWriter.open(pe, ownerId);
        return false;
    }

    public void send(int pe, long value) {
        checkSender("send", pe);
        Outbox outbox = outboxes.to(pe);
        if (ThisPe.OBSERVED) {
            Observers.OBSERVER.sending(allocation, pe);
        }
        boolean notified = Listeners.before(Operation.SEND, pe, Long.BYTES);
        boolean fits = outbox.fits(1 + Long.BYTES);
        try {
            if (!fits) {
                outbox.makeRoom(1 + Long.BYTES);
            }
            outbox.addFitting(value);
        } finally {
            Listeners.after(notified, Operation.SEND, pe, Long.BYTES);
        }
        if (!fits) {
            awaitRoom(outbox);
        }
    }

    public void send(int pe, byte[] source, int from, int count) {
        checkSender("send", pe);
        Checks.buffer("send", from, count, source.length);
        if (count > MessageWriter.MOST_BYTES) {
            throw MessageWriter.tooLarge("send", count);
        }
        Outbox outbox = outboxes.to(pe);
        if (ThisPe.OBSERVED) {
            Observers.used("send", false, source, from, count);
            Observers.OBSERVER.sending(allocation, pe);
        }
        boolean notified = Listeners.before(Operation.SEND, pe, count);
        boolean fits = outbox.fits(Buffer.LONG_PREFIX_BYTES + count);
        try {
            outbox.add(source, from, count);
        } finally {
            Listeners.after(notified, Operation.SEND, pe, count);
        }
        if (!fits) {
            awaitRoom(outbox);
        }
    }

    public void flush() {
        checkOwner("flush");
        moveWritersOut();
        boolean notified = Listeners.before(Operation.FLUSH, Listeners.NO_PE, 0);
        try {
            if (!outboxes.flush() && !owner.handling) {
                while (!progress()) {
                    wait.awaitRoom("flush", MailboxWait.EVERY_TARGET);
                }
            }
        } finally {
            Listeners.after(notified, Operation.FLUSH, Listeners.NO_PE, 0);
        }
    }

    public int poll() {
        checkProgram("poll");
        boolean notified = Listeners.before(Operation.POLL, Listeners.NO_PE, 0);
        try {
            long before = dispatcher.handled();
            outboxes.flush(); // First too, so that nothing waits for the handlers, and the caller gets its own.
            progress();
            return handledSince(before);
        } finally {
            Listeners.after(notified, Operation.POLL, Listeners.NO_PE, 0);
        }
    }

    public int receive(long timeoutNanos) {
        checkProgram("receive");
        boolean notified = Listeners.before(Operation.RECEIVE, Listeners.NO_PE, 0);
        try {
            long before = dispatcher.handled();
            long start = timeoutNanos == Wait.FOREVER ? 0 : System.nanoTime();
            boolean flushed = outboxes.flush();
            while (true) {
                flushed |= progress();
                if (flushed && dispatcher.handled() != before) {
                    break;
                }
                long left = timeoutNanos == Wait.FOREVER ? timeoutNanos : timeoutNanos - (System.nanoTime() - start);
                if (left <= 0 || !wait.awaitMessage(left)) {
                    break;
                }
            }
            return handledSince(before);
        } finally {
            Listeners.after(notified, Operation.RECEIVE, Listeners.NO_PE, 0);
        }
    }

    public void finish(String call) {
        checkProgram(call);
        checkNothingUnsent(call, programsWriter);
        finish.run();
        disown();
    }

    public void free() {
        finish("free");
        allocations.free(allocation);
    }

    /** Handles what has come and publishes what fits. Returns whether nothing is left to publish. */
    boolean progress() {
        inbox.drain(owner);
        return outboxes.flush();
    }

    void send(MessageWriter writer, int pe, int count) {
        Outbox outbox = outboxes.to(pe);
        if (ThisPe.OBSERVED) {
            Observers.OBSERVER.sending(allocation, pe);
        }
        boolean notified = Listeners.before(Operation.SEND, pe, count);
        boolean committed = writer.commit(outbox);
        try {
            if (!committed) {
                moveToOutbox(writer, outbox);
            }
        } finally {
            Listeners.after(notified, Operation.SEND, pe, count);
        }
        if (!committed) {
            awaitRoom(outbox);
        }
    }

    /** Says why the calling thread cannot use a writer. */
    synchronized IllegalStateException notWriting(String call) {
        checkAvailable(call);
        return new IllegalStateException(call + ": this message has been sent or dropped; start the next with to(pe)");
    }

    private void moveToOutbox(MessageWriter writer, Outbox outbox) {
        if (programsWriter.isOpen() && handlersWriter.isOpen()) {
            moveWritersOut();
        }
        writer.moveTo(outbox);
    }

    /** Before anything that touches the batches, at whose ends they may be writing. */
    private void moveWritersOut() {
        programsWriter.moveOut();
        handlersWriter.moveOut();
    }

    private void awaitRoom(Outbox outbox) {
        if (owner.handling || outbox.publishBacklog()) {
            return;
        }
        boolean notified = Listeners.before(Operation.FLUSH, outbox.target, 0);
        try {
            inbox.drain(owner);
            while (!outbox.publishBacklog()) {
                wait.awaitRoom("send", outbox.target);
                inbox.drain(owner);
            }
        } finally {
            Listeners.after(notified, Operation.FLUSH, outbox.target, 0);
        }
    }

    private int handledSince(long before) {
        return (int) Math.min(dispatcher.handled() - before, Integer.MAX_VALUE);
    }

    private static void checkArguments(long capacity, @Nullable Runnable handler) {
        Objects.requireNonNull(handler, "allocMailbox: the handler is null");
        if (capacity < MailboxLayout.SMALLEST_CAPACITY) {
            throw new IllegalArgumentException("allocMailbox: the capacity is " + capacity
                    + " bytes, but must be at least " + MailboxLayout.SMALLEST_CAPACITY + " (4 KiB)");
        }
    }

    private void checkSender(String call, int pe) {
        checkOwner(call);
        if (programsWriter.isOpen() || handlersWriter.isOpen()) {
            moveWritersOut();
            checkNothingUnsent(call, owner.handling ? handlersWriter : programsWriter);
        }
        Checks.pe(call, pe, ThisPe.PES);
    }

    private static void checkNothingUnsent(String call, MessageWriter writer) {
        if (writer.isUnsent()) {
            throw new IllegalStateException(call + ": the message to PE " + writer.target()
                    + " has not been sent; end each to(pe) with send() first");
        }
        writer.close();
    }

    private void checkProgram(String call) {
        checkOwner(call);
        if (owner.handling) {
            throw nested(call);
        }
        moveWritersOut();
    }

    private static IllegalStateException nested(String call) {
        return new IllegalStateException(call + ": a handler may only send and flush, because handlers are never"
                + " nested; make this call after the one that runs the handler has returned");
    }

    private void checkOwner(String call) {
        if (Thread.currentThread().threadId() != ownerId) {
            claim(call);
        }
    }

    private synchronized void claim(String call) {
        checkAvailable(call);
        owner = Owner.current();
        ownerId = owner.thread.threadId();
    }

    private void checkAvailable(String call) {
        allocation.checkLive(call);
        if (ownerId != 0 && ownerId != Thread.currentThread().threadId()) {
            throw new IllegalStateException(call + ": this mailbox belongs to the thread \"" + owner.thread.getName()
                    + "\" (#" + ownerId + ") until its finish returns; give each thread a mailbox of its own");
        }
    }

    private synchronized void disown() {
        ownerId = 0;
    }

    /** Runs at {@code free}, which leaves nothing to report, and at {@code close}. */
    private void die() {
        BitSet unflushed = outboxes.unflushedTargets();
        if (programsWriter.isUnsent()) {
            unflushed.set(programsWriter.target());
        }
        BitSet unhandled = inbox.unhandledSenders();
        disown();
        programsWriter.kill();
        handlersWriter.kill();
        if (!unflushed.isEmpty() || !unhandled.isEmpty()) {
            reportLoss(unflushed, unhandled);
        }
    }

    private static void reportLoss(BitSet unflushed, BitSet unhandled) {
        StringJoiner lost = new StringJoiner(" and ");
        if (!unflushed.isEmpty()) {
            lost.add("messages to " + WaitReport.name(unflushed) + " that it has not flushed");
        }
        if (!unhandled.isEmpty()) {
            lost.add("messages from " + WaitReport.name(unhandled) + " that it has not handled");
        }
        System.err.println("jshmem: PE " + ThisPe.NUMBER + " closes with " + lost
                + ". They are lost: let every PE call the mailbox's finish or free first.");
    }
}
