package org.jshmem.internal.mailbox;

import org.jshmem.atomics.sync.Epoch;
import org.jshmem.internal.memory.Allocation;
import org.jspecify.annotations.Nullable;

/**
 * Which thread may use a mailbox. This object's lock hands the mailbox's state from thread to thread. The owner takes
 * no lock for its own calls.
 */
final class Ownership {
    private static final long STOP_NANOS = 200_000_000;

    /** The owner, or the last one. */
    Owner owner = Owner.current();

    private final Allocation mailbox;

    /** The owner's thread, or null. Volatile, for the look that {@link #isOpenTo} takes without the lock. */
    private volatile @Nullable Thread thread;

    /**
     * The owner's thread id, or 0 to send the owner's next call through the lock. It is not volatile: a thread that
     * finds its own id here wrote the id itself, and {@link #stopOwner} says how a 0 reaches the owner.
     */
    private long id;

    private boolean ended;

    Ownership(Allocation mailbox) {
        this.mailbox = mailbox;
    }

    /** Makes the calling thread the owner, or throws. */
    void check(String call) {
        if (Thread.currentThread().threadId() != id) {
            claim(call);
        }
    }

    /** Throws if the mailbox has been freed or closed, or belongs to another thread. */
    synchronized void checkAvailable(String call) {
        mailbox.checkLive(call);
        if (ended) {
            throw Epoch.closed(call);
        }
        if (!isOpenTo(Thread.currentThread())) {
            throw new IllegalStateException(call + ": this mailbox belongs to the thread \"" + owner.thread.getName()
                    + "\" (#" + owner.thread.threadId() + ") until that thread ends or its finish returns; give each"
                    + " thread a mailbox of its own");
        }
    }

    /** Whether a thread may use the mailbox. Seeing that the owner has ended acquires all that the owner wrote. */
    @SuppressWarnings("ReferenceEquality")
    boolean isOpenTo(Thread user) {
        Thread holder = thread;
        return !ended && (holder == null || holder == user || !holder.isAlive());
    }

    synchronized void release() {
        id = 0;
        thread = null;
    }

    /** Makes every later call fail. */
    synchronized void end() {
        id = 0;
        ended = true;
    }

    boolean isEnded() {
        return ended;
    }

    /**
     * Keeps the owner out of the mailbox for as long as the caller holds this object's lock. Returns false if the owner
     * is inside a mailbox's call, and does not come out soon.
     *
     * <p>A flag that the owner set in each call would cost each send a fence. So this method clears the id, and has the
     * JVM stop the owner for a look at its stack, which is a fence in that thread. An owner that is outside the
     * mailboxes' code, or inside a handler, tests the id before it touches an outbox again.
     *
     * @param handlerClass the class whose frame marks the call of a handler
     */
    @SuppressWarnings("ReferenceEquality")
    boolean stopOwner(Class<?> handlerClass) {
        Thread holder = thread;
        if (holder == null || holder == Thread.currentThread()) {
            return true;
        }
        id = 0;
        for (long start = System.nanoTime(); isInCall(holder, handlerClass); Thread.yield()) {
            if (System.nanoTime() - start > STOP_NANOS) {
                return false;
            }
        }
        return true;
    }

    private static boolean isInCall(Thread thread, Class<?> handlerClass) {
        for (StackTraceElement frame : thread.getStackTrace()) {
            String type = frame.getClassName();
            if (type.equals(handlerClass.getName())) {
                return false;
            }
            if (type.startsWith(Ownership.class.getPackageName())) {
                // A thread that waits for this lock has touched nothing yet.
                return !type.equals(Ownership.class.getName()) || thread.getState() != Thread.State.BLOCKED;
            }
        }
        return false;
    }

    private synchronized void claim(String call) {
        checkAvailable(call);
        owner = Owner.current();
        thread = owner.thread;
        id = owner.thread.threadId();
    }
}
