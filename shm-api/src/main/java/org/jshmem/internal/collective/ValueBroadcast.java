package org.jshmem.internal.collective;

import org.jshmem.internal.element.Element;
import org.jshmem.internal.memory.Checks;
import org.jshmem.internal.team.Collective;
import org.jshmem.internal.team.CollectiveKind;
import org.jshmem.internal.team.Fingerprint;
import org.jshmem.internal.team.TeamState;

/** {@code broadcast} of one value, as 64 bits. */
@SuppressWarnings("NullAway.Init") // The type is set on entry.
public final class ValueBroadcast extends Collective {
    private Element element;
    private long bits;
    private int root;

    public ValueBroadcast(TeamState team) {
        super(team);
    }

    public long run(Element element, long bits, int root) {
        enter(CollectiveKind.BROADCAST_VALUE, team.worldPeOrNone(root), 1L << element.shift);
        this.element = element;
        this.bits = bits;
        this.root = root;
        return perform();
    }

    @Override
    protected void check() {
        Checks.pe("broadcast", root, team.size);
    }

    @Override
    protected long execute() {
        round.setValue(bits);
        round.agree(Fingerprint.of(CollectiveKind.BROADCAST_VALUE, element, root));
        return round.value(root);
    }
}
