package org.jshmem.internal.mailbox;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** A thread that uses mailboxes. All of its mailboxes share this, since no handler may wait in any of them. */
final class Owner {
    private static final ThreadLocal<Owner> OWNERS = new ThreadLocal<>();

    final Thread thread = Thread.currentThread();

    /** The writers that its mailboxes give to handlers. Another thread's {@code close} removes them. */
    final List<MessageWriter> handlersWriters = new CopyOnWriteArrayList<>();

    boolean handling;

    /** How many of those writers hold a message. */
    int unsent;

    private Owner() {}

    static Owner current() {
        Owner owner = OWNERS.get();
        if (owner == null) {
            owner = new Owner();
            OWNERS.set(owner);
        }
        return owner;
    }

    /** For a handler that has returned. */
    void checkAllSent() {
        if (dropUnsent()) {
            throw new IllegalStateException("a mailbox's handler returned without sending the message that it had"
                    + " started, which is dropped; end each to(pe) with send()");
        }
    }

    /** Drops what a handler was writing when it threw. */
    void leaveHandler() {
        handling = false;
        if (unsent != 0) {
            dropUnsent();
        }
    }

    /** Returns whether any of them was still meant to be sent. */
    private boolean dropUnsent() {
        boolean forgotten = false;
        for (MessageWriter writer : handlersWriters) {
            forgotten |= writer.isUnsent();
            writer.discard();
        }
        unsent = 0;
        return forgotten;
    }
}
