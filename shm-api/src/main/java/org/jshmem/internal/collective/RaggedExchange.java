package org.jshmem.internal.collective;

import java.lang.reflect.Array;
import org.jshmem.atomics.ElementAccess;
import org.jshmem.atomics.Words;
import org.jshmem.atomics.sync.TeamSlot;
import org.jshmem.internal.element.Element;
import org.jshmem.internal.team.CollectiveRound;
import org.jshmem.internal.team.TeamState;

/**
 * Sends each member a Java array of any length. A sender lays its parts end to end as one stream, and a table in its
 * payload tells each receiver where its part is. A short stream follows the table, so the call takes one rendezvous.
 * A longer one goes through the {@link Pipe}, and each receiver copies what is its own out of each piece.
 *
 * <pre>
 * payload | stream's length | start, length for member 0 | for member 1 | ... | a short stream |   longs, in elements
 * </pre>
 */
public final class RaggedExchange {
    private static final int ENTRY_BYTES = 2 * Long.BYTES;

    /** A larger team's table takes several rendezvous. */
    private static final int ENTRIES_PER_PAYLOAD = (TeamSlot.PAYLOAD_BYTES - Long.BYTES) / ENTRY_BYTES;

    private final TeamState team;
    private final CollectiveRound round;
    private final Pipe pipe;
    private final Element element;
    private final ElementAccess access;
    private final Object[] parts;

    /** Where each part starts in this member's stream. */
    private final long[] starts;

    /** The parts that the stream holds. */
    private final boolean[] streamed;

    /** Where this member's part starts in each sender's stream. */
    private final long[] sourceStarts;

    /** The length of each sender's stream. */
    private final long[] sourceLengths;

    private long length;

    /** Takes a part for each member. The caller's own is not sent. */
    public RaggedExchange(TeamState team, CollectiveRound round, Staging staging, Element element, Object[] parts) {
        this.team = team;
        this.round = round;
        this.element = element;
        this.parts = parts;
        pipe = new Pipe(team, round, staging);
        access = element.access();
        starts = new long[team.size];
        streamed = new boolean[team.size];
        sourceStarts = new long[team.size];
        sourceLengths = new long[team.size];
    }

    /** Agrees on the call, and stores what each other member has sent in its element of {@code received}. */
    public void run(int fingerprint, Object[] received) {
        layOut();
        if (isShort(length)) {
            store(0, length, round.outbox() + tableBytes());
        }
        for (int first = 0; first < team.size; first += ENTRIES_PER_PAYLOAD) {
            writeTable(first);
            if (first == 0) {
                round.agree(fingerprint);
            } else {
                round.sync();
            }
            if (team.me >= first && team.me < first + ENTRIES_PER_PAYLOAD) {
                readTables(team.me - first, received);
            }
        }
        long longest = 0;
        for (int member = 0; member < team.size; member++) {
            if (!isShort(sourceLengths[member])) {
                longest = Math.max(longest, sourceLengths[member]);
            } else if (sourceLengths[member] > 0) {
                load(member, 0, sourceLengths[member], round.inbox(member) + tableBytes(), received);
            }
        }
        if (longest > 0) {
            stream(longest, received);
        }
    }

    /** Each stream starts with the next member's part, so that a piece has work for every receiver. */
    @SuppressWarnings("ReferenceEquality")
    private void layOut() {
        for (int step = 1; step < team.size; step++) {
            int member = (team.me + step) % team.size;
            int previous = (team.me + step - 1) % team.size;
            // One array for several members in a row, as in a broadcast, is sent once.
            streamed[member] = step == 1 || parts[member] != parts[previous];
            starts[member] = streamed[member] ? length : starts[previous];
            length += streamed[member] ? Array.getLength(parts[member]) : 0;
        }
    }

    private void writeTable(int first) {
        Words.set(round.outbox(), length);
        for (int member = first; member < Math.min(team.size, first + ENTRIES_PER_PAYLOAD); member++) {
            long entry = round.outbox() + entryOffset(member - first);
            Words.set(entry, starts[member]);
            Words.set(entry + Long.BYTES, Array.getLength(parts[member]));
        }
    }

    private void readTables(int index, Object[] received) {
        for (int member = 0; member < team.size; member++) {
            sourceLengths[member] = Words.get(round.inbox(member));
            if (member != team.me) {
                long entry = round.inbox(member) + entryOffset(index);
                sourceStarts[member] = Words.get(entry);
                received[member] = access.newArray((int) Words.get(entry + Long.BYTES));
            }
        }
    }

    private void stream(long longest, Object[] received) {
        try (Pipe _ = pipe.open(longest << element.shift)) {
            int piece = pipe.piece(element, longest);
            for (long from = 0; from < longest; from += piece) {
                if (!isShort(length)) {
                    store(from, from + piece, pipe.outbox());
                    send(from, from + piece);
                }
                pipe.exchange();
                for (int member = 0; member < team.size; member++) {
                    if (!isShort(sourceLengths[member])) {
                        load(member, from, from + piece, pipe.inbox(member), received);
                    }
                }
            }
            pipe.finish();
        }
    }

    /** Copies a range of this member's stream to an offset. */
    private void store(long from, long to, long offset) {
        for (int member = 0; member < team.size; member++) {
            long first = Math.max(from, starts[member]);
            long count = Math.min(to, starts[member] + Array.getLength(parts[member])) - first;
            if (streamed[member] && count > 0) {
                long at = offset + ((first - from) << element.shift);
                access.store(parts[member], (int) (first - starts[member]), at, (int) count);
            }
        }
    }

    /** Names each member's part of a range of the stream to the pipe, in the order of the stream. */
    private void send(long from, long to) {
        for (int step = 1; step < team.size; step++) {
            int member = (team.me + step) % team.size;
            long first = Math.max(from, starts[member]);
            long count = Math.min(to, starts[member] + Array.getLength(parts[member])) - first;
            if (count > 0) {
                pipe.sendTo(member, (first - from) << element.shift, count << element.shift);
            }
        }
    }

    /** Copies what is this member's out of a range of a sender's stream, which lies at an offset. */
    private void load(int member, long from, long to, long offset, Object[] received) {
        if (member == team.me) {
            return;
        }
        long first = Math.max(from, sourceStarts[member]);
        long count = Math.min(to, sourceStarts[member] + Array.getLength(received[member])) - first;
        if (count > 0) {
            long at = offset + ((first - from) << element.shift);
            access.load(at, received[member], (int) (first - sourceStarts[member]), (int) count);
        }
    }

    private boolean isShort(long streamLength) {
        return streamLength == 0 || tableBytes() + (streamLength << element.shift) <= TeamSlot.PAYLOAD_BYTES;
    }

    private long tableBytes() {
        return entryOffset(team.size);
    }

    private static long entryOffset(int index) {
        return Long.BYTES + (long) index * ENTRY_BYTES;
    }
}
