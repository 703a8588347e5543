package org.jshmem.atomics.sync;

import org.jspecify.annotations.Nullable;

/**
 * A lock or a team. A call that ends early, as on an {@link Error}, leaves the shared words in an unknown state. Nothing
 * is repaired: the lock or team becomes unusable, and the other PEs are told.
 *
 * <p>The failed thread may have no stack or memory left to tell them. The announcement is then postponed until this PE's
 * next long wait or {@code close}: whoever is held up meanwhile soon holds this PE up too.
 */
public abstract class Breakable {
    /** These three are a list that grows without allocating. The class's lock guards the writes. */
    static volatile @Nullable Breakable firstPostponed;

    @Nullable
    Breakable nextPostponed;

    boolean postponed;

    protected final Epoch epoch;

    /** What has made the lock or team unusable, if anything. Volatile, since any thread of this PE may call next. */
    protected volatile @Nullable Throwable brokenBy;

    protected Breakable(Epoch epoch) {
        this.epoch = epoch;
    }

    /** Makes the postponed announcements, as far as the stack and the memory allow. */
    public static void announcePostponed() {
        for (Breakable broken = firstPostponed; broken != null; broken = firstPostponed) {
            try {
                // Once a closed epoch is idle, the shared words may be the next epoch's.
                if (broken.epoch.isOpen() || !broken.epoch.isIdle()) {
                    broken.announceWherePossible();
                }
                broken.unlist();
            } catch (VirtualMachineError e) {
                return; // It stays on the list.
            }
        }
    }

    /** Tells the other PEs that this lock or team is unusable. Any thread may call it, more than once. */
    protected abstract void announce();

    protected final void breakBy(Throwable cause) {
        brokenBy = cause;
        try {
            announceWherePossible();
        } catch (VirtualMachineError e) {
            postpone();
        }
    }

    private void announceWherePossible() {
        try {
            announce();
        } catch (RuntimeException e) {
            // The connection to another host is unusable too, and the transport reports that failure itself.
        }
    }

    private void postpone() {
        synchronized (Breakable.class) {
            if (!postponed) {
                postponed = true;
                nextPostponed = firstPostponed;
                firstPostponed = this;
            }
        }
    }

    /** If another has come first on the list meanwhile, this one stays, and is announced once more. */
    @SuppressWarnings("ReferenceEquality")
    private void unlist() {
        synchronized (Breakable.class) {
            if (firstPostponed == this) {
                firstPostponed = nextPostponed;
                postponed = false;
            }
        }
    }
}
