package org.jshmem.internal.mailbox;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jshmem.atomics.sync.CallSite;
import org.jshmem.atomics.sync.Epoch;
import org.jshmem.heap.ThisPe;
import org.jshmem.heap.job.Ledger;
import org.jshmem.heap.job.MailRecord;
import org.jshmem.internal.memory.Allocation;
import org.jshmem.internal.session.Allocations;
import org.jshmem.internal.team.CollectiveKind;
import org.jshmem.internal.team.TeamState;
import org.jspecify.annotations.Nullable;

/** The live mailboxes of one session. Thread-safe. */
public final class Mailboxes {
    final Epoch epoch;
    final MailRecord record = ThisPe.JOB.pe(ThisPe.NUMBER).mail();

    /** Oldest first. The array is replaced and never changed, so that a wait reads it without the lock. */
    private volatile Endpoint[] live = {};

    private final TeamState world;
    private final Allocations allocations;
    private long allocated;
    private @Nullable Departure departure;

    public Mailboxes(TeamState world, Allocations allocations) {
        this.world = world;
        epoch = world.epoch;
        this.allocations = allocations;
    }

    /** Returns the report of the messages that this PE has found lost since the last call, or null. For a test runner. */
    public static @Nullable String takeLossReport() {
        MailRecord own = ThisPe.JOB.pe(ThisPe.NUMBER).mail();
        List<String> lost = own.lost();
        own.setLost(List.of());
        return lost.isEmpty() ? null : MailRecord.lossReport(lost);
    }

    /**
     * Allocates a mailbox; a collective of the world.
     *
     * @param handler handles the message that {@link Endpoint#reader} holds; null is refused on all PEs
     */
    public Endpoint allocate(long capacity, @Nullable Runnable handler) {
        MailboxLayout layout = new MailboxLayout(capacity);
        String callSite = CallSite.find();
        Allocation allocation = allocations.block(
                CollectiveKind.ALLOC_MAILBOX,
                layout.bytes(),
                MailboxLayout.SPACING,
                capacity,
                () -> checkArguments(capacity, handler));
        long place = ThisPe.offsetOf(ThisPe.NUMBER, allocation.displacement());
        Ledger ledger = ThisPe.JOB.ledger(place);
        Endpoint endpoint = new Endpoint(this, allocation, ledger, layout, Objects.requireNonNull(handler));
        add(endpoint, place, callSite);
        allocation.onDeath(endpoint::end);
        return endpoint;
    }

    /**
     * Flushes what fits, ends every mailbox, and accounts for the messages. It comes before the session's own close.
     *
     * @throws ShmemException if messages are lost, and no launcher will report that
     */
    public void close() {
        Departure leaving;
        synchronized (this) {
            leaving = departure;
        }
        if (leaving != null) {
            leaving.close();
        }
    }

    Endpoint[] live() {
        return live;
    }

    /** Frees a mailbox that has finished; a collective of the world. */
    void free(Endpoint endpoint) {
        Allocation block = endpoint.allocation;
        allocations.free(block.block.bytes(), block.displacement(), () -> block.checkLive("free"), () -> {
            remove(endpoint);
            allocations.release(block);
        });
    }

    private synchronized void remove(Endpoint endpoint) {
        List<Endpoint> rest = new ArrayList<>(Arrays.asList(live));
        int index = rest.indexOf(endpoint);
        rest.remove(index);
        long older = index == 0 ? 0 : rest.get(index - 1).ledger.place();
        if (index == rest.size()) {
            record.setFirstLedger(older);
        } else {
            rest.get(index).ledger.setNext(older);
        }
        live = rest.toArray(new Endpoint[0]);
    }

    /** Whether {@link #serveOthers} has anything to do. It changes nothing, so a wait may test it from any thread. */
    @SuppressWarnings("ReferenceEquality")
    boolean anyOtherNeedsService(Endpoint waiting) {
        for (Endpoint other : live) {
            if (other != waiting && other.needsService(waiting.ownership.owner.thread)) {
                return true;
            }
        }
        return false;
    }

    /** Empties the lanes of the calling thread's other mailboxes into the Java heap, and flushes what fits of theirs. */
    @SuppressWarnings("ReferenceEquality")
    void serveOthers(Endpoint waiting) {
        for (Endpoint other : live) {
            if (other != waiting && other.needsService(Thread.currentThread())) {
                other.serve(true);
            }
        }
    }

    /** Flushes what fits of the calling thread's other mailboxes, on which a handler may have sent. */
    @SuppressWarnings("ReferenceEquality")
    void flushOthers(Endpoint handling) {
        for (Endpoint other : live) {
            if (other != handling && other.ownership.isOpenTo(Thread.currentThread()) && !other.outboxes.isFlushed()) {
                other.serve(false);
            }
        }
    }

    private synchronized void add(Endpoint endpoint, long place, String callSite) {
        epoch.checkOpen("allocMailbox");
        Endpoint[] older = live;
        endpoint.ledger.open(place, ++allocated, callSite);
        endpoint.ledger.setNext(older.length == 0 ? 0 : older[older.length - 1].ledger.place());
        record.setFirstLedger(place);
        Endpoint[] all = Arrays.copyOf(older, older.length + 1);
        all[older.length] = endpoint;
        live = all;
        if (departure == null) {
            departure = Departure.prepare(this);
            world.gate = Owner::refuseInFinish;
        }
    }

    private static void checkArguments(long capacity, @Nullable Runnable handler) {
        Objects.requireNonNull(handler, "allocMailbox: the handler is null");
        if (capacity < MailboxLayout.SMALLEST_CAPACITY) {
            throw new IllegalArgumentException("allocMailbox: the capacity is " + capacity
                    + " bytes, but must be at least " + MailboxLayout.SMALLEST_CAPACITY + " (4 KiB)");
        }
    }
}
