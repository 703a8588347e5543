package org.jshmem.internal.collective;

import org.jshmem.internal.memory.Checks;
import org.jshmem.internal.memory.Region;
import org.jshmem.internal.observer.Observers;
import org.jshmem.internal.observer.Span;
import org.jshmem.internal.team.Collective;
import org.jshmem.internal.team.CollectiveKind;
import org.jshmem.internal.team.TeamState;
import org.jspecify.annotations.Nullable;

/**
 * A collective from one symmetric array to another. Small data travels with the arrival. Anything larger is copied
 * straight from array to array between two rendezvous: after the first every source is ready, and after the second
 * nobody touches another's arrays.
 */
@SuppressWarnings("NullAway.Init") // The fields are set on entry.
abstract class ArrayCollective extends Collective {
    Region dest;
    Region source;

    ArrayCollective(TeamState team) {
        super(team);
    }

    /** Tolerates null, which {@link #check} refuses on all members. */
    static long bytesOf(@Nullable Region array) {
        return array == null ? 0 : array.bytes();
    }

    @SuppressWarnings("NullAway") // Check comes before any use.
    final void enter(CollectiveKind kind, int pe, long bytes, @Nullable Region dest, @Nullable Region source) {
        enter(kind, pe, bytes);
        this.dest = dest;
        this.source = source;
    }

    @Override
    protected void check() {
        String call = round.kind().label;
        if (dest == null || source == null) {
            throw new NullPointerException(
                    call + ": " + (dest == null ? "dest" : "source") + " is null; every member passes an array");
        }
        dest.allocation.checkLive(call);
        source.allocation.checkLive(call);
        if (dest.element != source.element) {
            throw new IllegalArgumentException(call + ": dest holds " + dest.element + " and source holds "
                    + source.element + ", but they must have one type");
        }
    }

    @Override
    protected void observeSource() {
        Observers.OBSERVER.local(round.kind().label, false, Span.of(source));
    }

    @Override
    protected void observeDest(long result) {
        Observers.OBSERVER.local(round.kind().label, true, Span.of(dest, 0, source.length));
    }

    /** Checks that dest can take the whole source, and starts where it does or else shares nothing with it. */
    final void checkInPlaceOrApart() {
        Checks.range(round.kind().label, "dest", 0, source.length, dest.length);
        if (dest.first != source.first) {
            Checks.disjoint(round.kind().label, dest.offset(), source.bytes(), source.offset(), source.bytes());
        }
    }

    /** Sets the three arguments that most of these calls must agree on. */
    final void setArguments(long count) {
        round.setArgument(0, count);
        round.setArgument(1, dest.displacement());
        round.setArgument(2, source.displacement());
    }
}
