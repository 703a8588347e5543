package org.jshmem.atomics.sync;

/** A thread's wait for a {@link TicketLock} to serve a ticket, and what reports say of that wait. */
final class LockTurn extends TurnQueue.Turn {
    @SuppressWarnings("NullAway.Init") // Set before each wait.
    TicketLock lock;

    boolean mayGiveUp;

    @Override
    protected boolean isOver() {
        return lock.serving() >= ticket;
    }

    @Override
    protected String describe() {
        int holder = lock.blame.holderOf(lock.serving());
        return "lock, waiting for " + (holder == WaitStatus.NOBODY ? "its turn" : "the holder, PE " + holder);
    }

    @Override
    protected int neededButGone(Epoch epoch) {
        long served = lock.serving();
        int holder = lock.blame.holderOf(served);
        // Serving is read again because the holder may have unlocked before it left.
        boolean gone = holder != WaitStatus.NOBODY && epoch.hasLeft(holder) && lock.serving() == served;
        return gone ? holder : lock.blame.abandonedBy(served);
    }

    @Override
    protected String explainGone(int pe) {
        return lock.isUnusable() ? lock.explainUnusable() : super.explainGone(pe);
    }

    @Override
    protected long futex() {
        return lock.futexOf(ticket);
    }

    @Override
    protected boolean isPolled() {
        return mayGiveUp; // A futex's sleep would be late for a timeout or an interrupt.
    }

    @Override
    boolean isInterruptible() {
        return mayGiveUp;
    }
}
