package org.jshmem.internal.collective;

import org.jshmem.internal.element.Element;
import org.jshmem.internal.listener.Listeners;
import org.jshmem.internal.team.Collective;
import org.jshmem.internal.team.CollectiveKind;
import org.jshmem.internal.team.Fingerprint;
import org.jshmem.internal.team.TeamState;

/** One {@code fcollect} of a single value from each member. */
public final class ValueCollect extends Collective {
    private final Element element;
    private final long bits;
    private final long[] values;

    private ValueCollect(TeamState team, Element element, long bits) {
        super(team);
        this.element = element;
        this.bits = bits;
        values = new long[team.size];
    }

    /** Returns each member's 64 bits. */
    public static long[] run(TeamState team, Element element, long bits) {
        ValueCollect call = new ValueCollect(team, element, bits);
        call.run(CollectiveKind.FCOLLECT_VALUE, Listeners.NO_PE, 1L << element.shift);
        return call.values;
    }

    @Override
    protected long execute() {
        round.setValue(bits);
        round.agree(Fingerprint.of(CollectiveKind.FCOLLECT_VALUE, element, 0));
        for (int member = 0; member < values.length; member++) {
            values[member] = round.value(member);
        }
        return 0;
    }
}
