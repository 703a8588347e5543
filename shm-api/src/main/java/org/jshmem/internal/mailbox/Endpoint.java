package org.jshmem.internal.mailbox;

import java.util.StringJoiner;
import org.jshmem.DeadlockException;
import org.jshmem.Operation;
import org.jshmem.atomics.Peer;
import org.jshmem.atomics.sync.Wait;
import org.jshmem.atomics.sync.WaitStatus;
import org.jshmem.heap.ThisPe;
import org.jshmem.heap.job.Ledger;
import org.jshmem.internal.listener.Listeners;
import org.jshmem.internal.memory.Allocation;

/** One PE's side of a mailbox: its parts, and the calls that handle messages or wait. {@link Sender} has the sends. */
public final class Endpoint {
    public final MessageReader reader;
    public final Sender sender;

    final Allocation allocation;
    final Ledger ledger;
    final Ownership ownership;
    final Link[] links = new Link[ThisPe.PES];
    final Outboxes outboxes;
    final Inbox inbox;

    private final Mailboxes mailboxes;
    private final Class<?> handlerClass;
    private final Dispatcher dispatcher;
    private final MailboxWait wait;
    private final Finish finish;

    /** What this PE has told its peers of itself: some of {@link Link}'s bits. The ownership's lock guards it. */
    private long state;

    /** Under {@code --check}: the messages that the last send handled after its flush. */
    private int answersInSend;

    Endpoint(Mailboxes mailboxes, Allocation allocation, Ledger ledger, MailboxLayout layout, Runnable handler) {
        this.mailboxes = mailboxes;
        this.allocation = allocation;
        this.ledger = ledger;
        handlerClass = handler.getClass();
        for (int pe = 0; pe < links.length; pe++) {
            links[pe] = new Link(layout, allocation.displacement(), pe);
        }
        BufferPool pool = new BufferPool(layout.capacity(), ledger);
        UseCheck check = new UseCheck(mailboxes, allocation, ledger);
        ownership = new Ownership(allocation);
        outboxes = new Outboxes(links, pool, layout);
        dispatcher = new Dispatcher(allocation, ownership, handler, pool, check, layout.batchBytes);
        inbox = new Inbox(links, pool, dispatcher, layout, ThisPe.offsetOf(ThisPe.NUMBER, allocation.displacement()));
        finish = new Finish(this, allocation, links, outboxes);
        wait = new MailboxWait(mailboxes, this, finish);
        reader = dispatcher.reader;
        sender = new Sender(this, pool, layout);
    }

    public void flush() {
        ownership.check("flush");
        sender.moveWritersOut();
        boolean notified = Listeners.before(Operation.FLUSH, Listeners.NO_PE, 0);
        try {
            boolean isFlushed = outboxes.flush();
            if (!isFlushed && !ownership.owner.handling) {
                flushAll("flush");
            } else if (outboxes.hasDropped && !ownership.owner.handling) {
                reportAllDropped("flush");
            }
        } finally {
            Listeners.after(notified, Operation.FLUSH, Listeners.NO_PE, 0);
        }
    }

    public int poll() {
        checkProgram("poll");
        boolean notified = Listeners.before(Operation.POLL, Listeners.NO_PE, 0);
        try {
            long before = handledBeforeCall();
            outboxes.flush(); // First too, so that nothing waits for the handlers, and the caller gets its own.
            progress();
            return handledSince(before);
        } finally {
            Listeners.after(notified, Operation.POLL, Listeners.NO_PE, 0);
        }
    }

    public int receive(long timeoutNanos) {
        checkProgram("receive");
        if (inbox.isDiscarded() && timeoutNanos == Wait.FOREVER) {
            throw new IllegalStateException("receive: no message can come, because this PE has called discard");
        }
        boolean notified = Listeners.before(Operation.RECEIVE, Listeners.NO_PE, 0);
        try {
            long before = handledBeforeCall();
            long start = timeoutNanos == Wait.FOREVER ? 0 : System.nanoTime();
            outboxes.flush();
            progress();
            while (dispatcher.handled() == before) {
                long left = timeoutNanos == Wait.FOREVER ? timeoutNanos : timeoutNanos - (System.nanoTime() - start);
                if (left <= 0 || !wait.awaitMessage(left)) {
                    break;
                }
                progress();
            }
            return handledSince(before);
        } finally {
            Listeners.after(notified, Operation.RECEIVE, Listeners.NO_PE, 0);
        }
    }

    public void discard() {
        ownership.check("discard");
        inbox.discard();
        ledger.markDiscarded();
        synchronized (ownership) {
            announce(Link.DISCARDED);
        }
    }

    public void finish(String call) {
        checkProgram(call);
        sender.checkNothingUnsent(call);
        answersInSend = 0;
        boolean notified = Listeners.before(Operation.FINISH, Listeners.NO_PE, 0);
        Owner owner = ownership.owner;
        owner.finishing = true;
        try {
            finish.run(call, wait);
            inbox.nextRound();
            outboxes.nextRound();
        } finally {
            owner.finishing = false;
            owner.interrupted = finish.isInterrupted() ? ownership : null;
            Listeners.after(notified, Operation.FINISH, Listeners.NO_PE, 0);
        }
        ownership.release();
    }

    public void free() {
        finish("free");
        mailboxes.free(this);
    }

    /** Handles what has come and publishes what fits. Returns whether nothing is left to publish. */
    boolean progress() {
        long before = dispatcher.handled();
        inbox.drain(ownership.owner);
        if (dispatcher.handled() != before) {
            mailboxes.flushOthers(this);
        }
        return outboxes.flush();
    }

    /** Waits until everything is published, and then throws if any target had left. */
    void flushAll(String call) {
        while (!progress()) {
            wait.awaitRoom(call, MailboxWait.EVERY_TARGET);
        }
        if (outboxes.hasDropped) {
            reportAllDropped(call);
        }
    }

    /** Ends a send that did not fit its batch: waits until the target's backlog is published, or the target is gone. */
    void awaitRoom(Outbox outbox) {
        boolean isSettled = outbox.dropIfRefused();
        if (ownership.owner.handling) {
            return;
        }
        if (!isSettled && !outbox.publishBacklog()) {
            boolean notified = Listeners.before(Operation.FLUSH, outbox.target, 0);
            try {
                inbox.drain(ownership.owner);
                while (!outbox.dropIfRefused() && !outbox.publishBacklog()) {
                    wait.awaitRoom("send", outbox.target);
                    inbox.drain(ownership.owner);
                }
            } finally {
                Listeners.after(notified, Operation.FLUSH, outbox.target, 0);
            }
        }
        if (outbox.hasDropped) {
            reportDropped("send", outbox.target, outbox.target + 1);
        }
    }

    /**
     * Under {@code --check}, does after every send what a send that found no room would do. The answer to this very
     * message may come before the send returns. Such an answer counts for the next receive, which would have got it.
     */
    void actAsIfFull() {
        if (!ownership.owner.handling) {
            sender.moveWritersOut();
            progress();
            long before = dispatcher.handled();
            progress();
            answersInSend = handledSince(before);
        }
    }

    /** Whether a thread that waits in another mailbox should {@link #serve} this one. It changes nothing. */
    boolean needsService(Thread waiter) {
        return ownership.isOpenTo(waiter) && (inbox.hasFrame() || outboxes.canPublish());
    }

    /**
     * Flushes what fits, for a thread that is in another mailbox's call. That thread does not become the owner.
     *
     * @param makesRoom whether to take the frames that have come into the Java heap, too
     */
    void serve(boolean makesRoom) {
        synchronized (ownership) {
            if (ownership.isOpenTo(Thread.currentThread())) {
                sender.moveWritersOut();
                if (makesRoom) {
                    inbox.store();
                }
                outboxes.flush();
            }
        }
    }

    /**
     * Flushes what fits, writes the counts, and tells the peers. Any thread may call it.
     *
     * @param news {@link Link#CLOSED}, which also ends the mailbox; {@link Link#EXITING}; or 0 to tell nothing
     */
    void leave(long news) {
        synchronized (ownership) {
            boolean isShared = !ownership.isOpenTo(Thread.currentThread());
            boolean mayFlush = !outboxes.isFlushed() && ownership.stopOwner(handlerClass);
            if (news == Link.CLOSED) {
                sender.countUnsent();
                dispatcher.dropRest();
                end();
            }
            if (mayFlush && !(isShared && sender.isWriting())) { // A put does not ask who the owner is.
                sender.moveWritersOut();
                outboxes.flush();
            }
            sender.publishCounts();
            dispatcher.publishCount();
            announce(news);
        }
    }

    /** Makes every later call fail. Any thread may call it. */
    void end() {
        ownership.end();
        sender.killWriters();
    }

    private void announce(long news) {
        if ((state | news) != state) {
            state |= news;
            for (Link link : links) {
                link.setState(state);
            }
            Peer.flush();
        }
    }

    private void reportAllDropped(String call) {
        outboxes.hasDropped = false;
        reportDropped(call, 0, ThisPe.PES);
    }

    /** Throws if messages for some PEs of a range were dropped, unless those messages are no loss. */
    private void reportDropped(String call, int firstPe, int endPe) {
        StringJoiner report = new StringJoiner("\n");
        for (int pe = firstPe; pe < endPe; pe++) {
            Outbox outbox = outboxes.to(pe);
            long lost = outbox.hasDropped ? outbox.countLost() : 0;
            outbox.hasDropped = false;
            if (lost > 0) {
                outbox.markReported();
                WaitStatus.of(ThisPe.JOB.pe(ThisPe.NUMBER)).blame(pe);
                report.add(call + ": PE " + pe + " has " + Departure.fateOf(pe) + ", and makes no more room. Dropped: "
                        + ledger.describe(lost, ThisPe.NUMBER, pe));
            }
        }
        if (report.length() > 0) {
            throw new DeadlockException(report + "\nLet every PE call finish, free or discard before it leaves, or use"
                    + " trySend, which returns false for a PE that has left.");
        }
    }

    private long handledBeforeCall() {
        if (!ThisPe.OBSERVED) {
            return dispatcher.handled();
        }
        long before = dispatcher.handled() - answersInSend;
        answersInSend = 0;
        return before;
    }

    private int handledSince(long before) {
        return (int) Math.min(dispatcher.handled() - before, Integer.MAX_VALUE);
    }

    private void checkProgram(String call) {
        ownership.check(call);
        if (ownership.owner.handling) {
            throw nested(call);
        }
        sender.moveWritersOut();
    }

    private static IllegalStateException nested(String call) {
        return new IllegalStateException(call + ": a handler may only send, flush and discard, because handlers are"
                + " never nested; make this call after the one that runs the handler has returned");
    }
}
