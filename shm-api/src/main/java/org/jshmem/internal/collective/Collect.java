package org.jshmem.internal.collective;

import org.jshmem.atomics.Words;
import org.jshmem.heap.Memory;
import org.jshmem.heap.ThisPe;
import org.jshmem.internal.listener.Listeners;
import org.jshmem.internal.memory.Checks;
import org.jshmem.internal.memory.Region;
import org.jshmem.internal.observer.Observers;
import org.jshmem.internal.observer.Span;
import org.jshmem.internal.team.CollectiveKind;
import org.jshmem.internal.team.CollectiveRound;
import org.jshmem.internal.team.Fingerprint;
import org.jshmem.internal.team.TeamState;
import org.jspecify.annotations.Nullable;

/** {@code collect} of symmetric arrays, and {@code fcollect}, whose members must also agree on the count. */
public final class Collect extends ArrayCollective {
    /** The payload has these three words, and then the data if it is small. */
    private static final long SOURCE_DISPLACEMENT = 0;

    private static final long SOURCE_BYTES = 8;
    private static final long DEST_BYTES = 16;
    private static final long DATA = 24;

    private final FanOut fanOut;

    public Collect(TeamState team) {
        super(team);
        fanOut = new FanOut(team, round);
    }

    /** Returns the number of elements of all parts. */
    public long run(CollectiveKind kind, @Nullable Region dest, @Nullable Region source) {
        enter(kind, Listeners.NO_PE, bytesOf(source), dest, source);
        return perform();
    }

    @Override
    protected long execute() {
        round.setArgument(0, dest.displacement());
        round.setArgument(1, source.length);
        boolean small = source.bytes() <= CollectiveRound.SMALL_BYTES;
        long outbox = round.outbox(small ? DATA + source.bytes() : DATA);
        Words.set(outbox + SOURCE_DISPLACEMENT, source.displacement());
        Words.set(outbox + SOURCE_BYTES, source.bytes());
        Words.set(outbox + DEST_BYTES, dest.bytes());
        if (small) {
            Memory.copy(source.offset(), outbox + DATA, source.bytes());
        }
        round.agree(Fingerprint.of(round.kind(), source.element, 0));
        long total = 0;
        for (int member = 0; member < team.size; member++) {
            total += Words.get(round.inbox(member) + SOURCE_BYTES);
        }
        try {
            checkParts(total);
        } catch (IndexOutOfBoundsException | IllegalArgumentException e) {
            throw round.together(e);
        }
        copyParts();
        return total >> dest.element.shift;
    }

    /** A source that is its own part of dest is only read. */
    @Override
    protected void observeDest(long result) {
        long start = source.first - dest.first;
        boolean inPlace = start >= 0 && start < result;
        long end = inPlace ? start + source.length : result;
        Observers.OBSERVER.local(round.kind().label, true, Span.of(dest, 0, inPlace ? start : result));
        Observers.OBSERVER.local(round.kind().label, true, Span.of(dest, end, result - end));
    }

    /** Every member checks every member's part, so all refuse together. */
    private void checkParts(long totalBytes) {
        String call = round.kind().label;
        int shift = dest.element.shift;
        long part = dest.displacement();
        for (int member = 0; member < team.size; member++) {
            long inbox = round.inbox(member);
            Checks.range(call, "dest", 0, totalBytes >> shift, Words.get(inbox + DEST_BYTES) >> shift);
            long displacement = Words.get(inbox + SOURCE_DISPLACEMENT);
            long bytes = Words.get(inbox + SOURCE_BYTES);
            if (displacement != part) {
                Checks.disjoint(call, dest.displacement(), totalBytes, displacement, bytes);
            }
            part += bytes;
        }
    }

    private void copyParts() {
        boolean anyLarge = false;
        long to = dest.displacement();
        for (int member = 0; member < team.size; member++) {
            long inbox = round.inbox(member);
            long bytes = Words.get(inbox + SOURCE_BYTES);
            long from = Words.get(inbox + SOURCE_DISPLACEMENT);
            if (bytes > CollectiveRound.SMALL_BYTES) {
                anyLarge = true;
                fanOut.copy(member, from, to, bytes);
            } else if (member != team.me || from != to) {
                Memory.copy(inbox + DATA, ThisPe.offsetOf(ThisPe.NUMBER, to), bytes);
            }
            to += bytes;
        }
        if (anyLarge) {
            fanOut.complete();
        }
    }
}
