package org.jshmem;

import org.jshmem.atomics.Peer;
import org.jshmem.heap.ThisPe;
import org.jshmem.internal.listener.Listeners;
import org.jshmem.internal.observer.Observers;

/**
 * A stream of puts, gets and atomics with its own ordering: C's {@code shmem_ctx_t}. Use it through {@code
 * array.on(context, pe)}, with the PE numbers of its team. On one host every call does its work at once, so a context
 * costs nothing and any thread may share it. Between hosts all contexts share one stream, which any quiet completes.
 */
public final class Context implements AutoCloseable {
    /** Promises that a program can make about a context. JShmem needs none of them. */
    public enum Option {
        /** One thread uses it at a time. C: {@code SHMEM_CTX_SERIALIZED}. */
        SERIALIZED,
        /** Only its creator uses it. C: {@code SHMEM_CTX_PRIVATE}. */
        PRIVATE,
        /** Its fence and quiet need not cover plain stores. C: {@code SHMEM_CTX_NOSTORE}. */
        NO_STORE
    }

    /** What an observer calls this context. */
    final int number;

    private final Team team;
    private final boolean isDefault;
    private boolean closed;

    Context(Team team, boolean isDefault) {
        this.team = team;
        this.isDefault = isDefault;
        number = ThisPe.OBSERVED && !isDefault ? Observers.OBSERVER.contextCreated(team.state.observed()) : 0;
    }

    /** {@return the team whose PE numbers this context uses} C: {@code shmem_ctx_get_team}. */
    public Team team() {
        checkOpen("team");
        return team;
    }

    /** Makes earlier puts, atomics and plain stores reach a PE before later ones. C: {@code shmem_ctx_fence}. */
    public void fence() {
        checkOpen("fence");
        fenceNow(number);
    }

    /** Makes earlier operations visible to every PE before any later access. C: {@code shmem_ctx_quiet}. */
    public void quiet() {
        checkOpen("quiet");
        quietNow(number);
    }

    /**
     * As {@link #quiet()}, for the operations aimed at some PEs. C: {@code shmem_ctx_pe_quiet}.
     *
     * @param pes their numbers in this context's team
     */
    public void quiet(int... pes) {
        checkOpen("quiet");
        for (int pe : pes) {
            team.state.worldPe("quiet", pe);
        }
        for (int i = 0; ThisPe.OBSERVED && i < pes.length; i++) {
            Observers.OBSERVER.quiet(number, team.state.worldPe("quiet", pes[i]));
        }
        complete();
    }

    /** Hints that many small operations follow. JShmem batches without that. C: {@code shmem_ctx_session_start}. */
    public void startSession() {
        checkOpen("startSession");
    }

    /** Ends what {@link #startSession} began, if anything. C: {@code shmem_ctx_session_stop}. */
    public void stopSession() {
        checkOpen("stopSession");
    }

    /**
     * Completes its operations and ends its use. A second call does nothing. C: {@code shmem_ctx_destroy}.
     *
     * @throws IllegalStateException if this is the default context
     */
    @Override
    public void close() {
        if (isDefault) {
            throw new IllegalStateException("close: the default context cannot be closed; close the Shmem instead");
        }
        if (ThisPe.OBSERVED && !closed) {
            Observers.OBSERVER.contextClosed(number);
        }
        Peer.quiet();
        closed = true;
    }

    int worldPe(String call, int pe) {
        checkOpen(call);
        return team.state.worldPe(call, pe);
    }

    static void fenceNow(int context) {
        if (ThisPe.OBSERVED) {
            Observers.OBSERVER.fence(context);
        }
        boolean notified = Listeners.before(Operation.FENCE, Listeners.NO_PE, 0);
        Peer.fence();
        Listeners.after(notified, Operation.FENCE, Listeners.NO_PE, 0);
    }

    static void quietNow(int context) {
        if (ThisPe.OBSERVED) {
            Observers.OBSERVER.quiet(context);
        }
        complete();
    }

    private static void complete() {
        boolean notified = Listeners.before(Operation.QUIET, Listeners.NO_PE, 0);
        Peer.quiet();
        Listeners.after(notified, Operation.QUIET, Listeners.NO_PE, 0);
    }

    private void checkOpen(String call) {
        team.state.checkLive(call);
        if (closed) {
            throw new IllegalStateException(call + ": this context has been closed; create another");
        }
    }
}
