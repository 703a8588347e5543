package org.jshmem.internal.collective;

import java.util.Objects;
import java.util.function.LongConsumer;
import org.jshmem.atomics.Peer;
import org.jshmem.atomics.Words;
import org.jshmem.heap.ThisPe;
import org.jshmem.internal.listener.Listeners;
import org.jshmem.internal.observer.Observers;
import org.jshmem.internal.team.Collective;
import org.jshmem.internal.team.CollectiveKind;
import org.jshmem.internal.team.TeamState;
import org.jshmem.internal.team.UserFailure;
import org.jspecify.annotations.Nullable;

/**
 * One {@code forEach}. Members take <i>chunks</i> of consecutive tasks by adding to a counter in the first member's slot.
 * A member starts with chunks of one task, and takes larger ones only while they prove quick. So slow tasks are handed
 * out singly, and tiny ones share the cost of an addition.
 */
public final class ForEach extends Collective implements Runnable {
    /*
     * The counter is reset before the first rendezvous, which releases that store. No addition of an earlier call can
     * follow the reset, since that call's last rendezvous completed them all. The counter orders nothing else.
     */

    /** A chunk should last this long, and also many times as long as it took to get. */
    private static final long CHUNK_NANOS = 50_000;

    private static final int CHUNK_TIME_PER_TAKING_TIME = 16;

    /** However slow the link, a member comes back this soon to see whether a task has failed. */
    private static final long LONGEST_CHUNK_NANOS = 20_000_000;

    private static final int GROWTH = 4;

    /** The least number of chunks for each member, so that no chunk holds much of a run of slow tasks among quick ones. */
    private static final int CHUNKS_PER_MEMBER = 128;

    private final long count;
    private final @Nullable LongConsumer body;
    private final long counter;
    private @Nullable Throwable failure;

    private ForEach(TeamState team, long count, @Nullable LongConsumer body) {
        super(team);
        this.count = count;
        this.body = body;
        counter = team.taskCounter();
    }

    /** Tolerates a null body, which all members then refuse. */
    public static void run(TeamState team, long count, @Nullable LongConsumer body) {
        new ForEach(team, count, body).run(CollectiveKind.FOR_EACH, Listeners.NO_PE, 0);
    }

    @Override
    protected void check() {
        if (count < 0) {
            throw new IllegalArgumentException("forEach(" + count + "): the count must be 0 or more");
        }
        if (body == null) {
            throw new NullPointerException("forEach: the body is null; every member passes one");
        }
    }

    @Override
    protected long execute() {
        if (team.me == 0) {
            Words.set(counter, 0);
        }
        round.setArgument(0, count);
        round.agree();
        if (ThisPe.OBSERVED) {
            Observers.OBSERVER.departed(
                    team.observed()); // The observer sees two barriers, with the tasks between them.
        }
        Listeners.runOutsideWait(this);
        if (ThisPe.OBSERVED) {
            Observers.OBSERVER.arriving(team.observed());
        }
        UserFailure.share(team, failure);
        return 0;
    }

    /** Runs chunks until no task is left, or one has failed. */
    @Override
    public void run() {
        long largest = Math.clamp(count / CHUNKS_PER_MEMBER / team.size, 1, Integer.MAX_VALUE);
        long chunk = 1;
        for (long asked = System.nanoTime(); ; ) {
            long first = Peer.fetchAddLong(team.pes[0], counter, chunk);
            if (first < 0 || first >= count) { // The counter wraps if the count is near the largest long.
                return;
            }
            int tasks = (int) Math.min(chunk, count - first);
            long began = System.nanoTime();
            try {
                runTasks(Objects.requireNonNull(body), first, tasks);
            } catch (Throwable thrown) {
                failure = thrown;
                Peer.setLong(team.pes[0], counter, count);
                return;
            }
            long ended = System.nanoTime();
            // Chunks shrink towards the end, so that all members finish together.
            long fairPart = (count - first - tasks) / (2L * team.size);
            chunk = Math.clamp(Math.min(nextChunk(tasks, began - asked, ended - began), fairPart), 1, largest);
            asked = ended;
        }
    }

    private static long nextChunk(long tasks, long takingNanos, long runningNanos) {
        long wanted = Math.clamp(CHUNK_TIME_PER_TAKING_TIME * takingNanos, CHUNK_NANOS, LONGEST_CHUNK_NANOS);
        return Math.min(GROWTH * tasks, tasks * wanted / Math.max(1, runningNanos));
    }

    /** A counted loop in a method of its own, into which the JIT can inline the body. */
    private static void runTasks(LongConsumer body, long first, int tasks) {
        for (int i = 0; i < tasks; i++) {
            body.accept(first + i);
        }
    }
}
