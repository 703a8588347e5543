package org.jshmem.internal.collective;

import org.jshmem.atomics.sync.TeamSlot;
import org.jshmem.heap.job.JobLayout;
import org.jshmem.internal.element.Element;
import org.jshmem.internal.team.CollectiveRound;
import org.jshmem.internal.team.TeamState;

/**
 * Carries Java arrays, which peers cannot read, through shared memory a piece at a time. It works as the payloads do:
 * fill the {@link #outbox}, {@link #send} what others will read, call {@link #exchange}, and read the members' {@link
 * #inbox}es until the next exchange.
 *
 * <p>Large data goes through the halves of the members' {@link Staging} buffers, which stay in the second-level cache.
 * Small data uses the payloads themselves, and so does any if one member's buffer is not to be had.
 */
public final class Pipe implements AutoCloseable {
    private static final int HALF_BYTES = (int) (JobLayout.STAGING_BYTES / 2);

    /** Below this, the two rendezvous that staging adds cost more than it saves. */
    private static final long LEAST_STAGED_BYTES = 4 * TeamSlot.PAYLOAD_BYTES;

    private final TeamState team;
    private final CollectiveRound round;
    private final Staging staging;
    private final FanOut fanOut;
    private boolean borrowed;
    private boolean staged;

    public Pipe(TeamState team, CollectiveRound round, Staging staging) {
        this.team = team;
        this.round = round;
        this.staging = staging;
        fanOut = new FanOut(team, round);
    }

    /**
     * Starts a transfer, within a collective on which all have agreed. End it with {@link #finish} and {@link #close}.
     *
     * @param bytes the most that any member will send; the same on all
     */
    public Pipe open(long bytes) {
        staged = false;
        if (bytes >= LEAST_STAGED_BYTES) {
            borrowed = staging.tryBorrow();
            try {
                round.setValue(borrowed ? 1 : 0);
                round.sync();
            } catch (RuntimeException | Error e) {
                close();
                throw e;
            }
            staged = true;
            for (int member = 0; member < team.size; member++) {
                staged &= round.value(member) != 0;
            }
        }
        return this;
    }

    /** The bytes of one piece: a power of two. */
    public int capacity() {
        return staged ? HALF_BYTES : TeamSlot.PAYLOAD_BYTES;
    }

    /** How many of the remaining elements go in the next piece. */
    public int piece(Element element, long remaining) {
        return Math.clamp(remaining, 0, capacity() >> element.shift);
    }

    public long outbox() {
        return staged ? half(team.me, 1 - round.parity()) : round.outbox();
    }

    /** Names bytes of the outbox that every member will read. Other hosts get a copy, at the same offset. */
    public void send(long from, long bytes) {
        if (staged) {
            fanOut.mirror(outbox() + from, bytes);
        }
    }

    /** As {@link #send}, for bytes that only one member will read. */
    public void sendTo(int member, long from, long bytes) {
        if (staged) {
            fanOut.mirrorTo(member, outbox() + from, bytes);
        }
    }

    public void exchange() {
        fanOut.forgetMirrored();
        round.sync();
    }

    public long inbox(int member) {
        return staged ? half(member, round.parity()) : round.inbox(member);
    }

    /** Waits until nobody reads this member's buffer any more. */
    public void finish() {
        if (staged) {
            round.sync();
        }
    }

    /** After a failure peers may still be reading the buffer, but their {@link #finish} fails too. */
    @Override
    public void close() {
        if (borrowed) {
            borrowed = false;
            staging.giveBack();
        }
    }

    private long half(int member, int parity) {
        return staging.offsetOf(team.pes[member]) + (long) parity * HALF_BYTES;
    }
}
