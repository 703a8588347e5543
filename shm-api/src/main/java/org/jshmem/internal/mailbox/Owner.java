package org.jshmem.internal.mailbox;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A thread that uses mailboxes. All of its mailboxes share this, since no handler may wait in any of them. */
final class Owner {
    private static final ThreadLocal<Owner> OWNERS = new ThreadLocal<>();

    final Thread thread = Thread.currentThread();

    boolean handling;

    /** Whether the thread is inside a {@code finish}. */
    boolean finishing;

    /** The mailbox in whose {@code finish} the other PEs still wait for this thread, after a handler's exception. */
    @Nullable
    Ownership interrupted;

    /** The writers with which the running handler has started messages. Seldom more than one. */
    private final List<MessageWriter> started = new ArrayList<>();

    private Owner() {}

    static Owner current() {
        Owner owner = OWNERS.get();
        if (owner == null) {
            owner = new Owner();
            OWNERS.set(owner);
        }
        return owner;
    }

    /** Keeps a thread that is in a {@code finish} out of the world's collectives, to which no peer would come. */
    static void refuseInFinish(String call) {
        Owner owner = OWNERS.get();
        if (owner != null && owner.handling && owner.finishing) {
            throw new IllegalStateException(call + ": a handler cannot make a collective call of the world, since the"
                    + " other PEs are in the mailbox's finish; make the call before or after finish");
        }
        if (owner != null && owner.interrupted != null && !owner.interrupted.isEnded()) {
            throw new IllegalStateException(call + ": a handler's exception has interrupted a mailbox's finish, in"
                    + " which the other PEs still wait; call that finish again first");
        }
    }

    void noteStarted(MessageWriter writer) {
        if (!started.contains(writer)) {
            started.add(writer);
        }
    }

    /** For a handler that has returned. */
    void checkAllSent() {
        if (!started.isEmpty() && dropUnsent()) {
            throw forgotten();
        }
    }

    /** Drops what a handler was writing when it threw. */
    void leaveHandler() {
        handling = false;
        if (!started.isEmpty()) {
            dropUnsent();
        }
    }

    /** Returns whether any of them was still meant to be sent. */
    private boolean dropUnsent() {
        boolean forgotten = false;
        while (!started.isEmpty()) {
            MessageWriter writer = started.removeLast();
            if (writer.isOpen()) {
                forgotten |= writer.isUnsent();
                writer.close();
            }
        }
        return forgotten;
    }

    private static IllegalStateException forgotten() {
        return new IllegalStateException("a mailbox's handler returned without sending the message that it had"
                + " started, which is dropped; end each to(pe) with send()");
    }
}
