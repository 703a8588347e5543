package org.jshmem.internal.collective;

import org.jshmem.atomics.ElementAccess;
import org.jshmem.atomics.sync.TeamSlot;
import org.jshmem.internal.element.Element;
import org.jshmem.internal.memory.Checks;
import org.jshmem.internal.team.CollectiveKind;
import org.jshmem.internal.team.Fingerprint;
import org.jshmem.internal.team.TeamState;
import org.jspecify.annotations.Nullable;

/** {@code broadcast} of a Java array. The root fills the next piece while the others read the last. */
public final class JavaArrayBroadcast extends JavaArrayCollective {
    private int root;

    public JavaArrayBroadcast(TeamState team, Staging staging) {
        super(team, staging);
    }

    public void run(Element element, @Nullable Object values, int root) {
        enter(CollectiveKind.BROADCAST_ARRAY, team.worldPeOrNone(root), element, values);
        this.root = root;
        perform();
    }

    @Override
    protected void check() {
        Checks.pe("broadcast", root, team.size);
        super.check();
    }

    @Override
    void execute(Object values) {
        ElementAccess access = element.access();
        int first = Math.min(length, TeamSlot.PAYLOAD_BYTES >> element.shift); // It travels with the arrival.
        if (team.me == root) {
            access.store(values, 0, round.outbox((long) first << element.shift), first);
        }
        round.setArgument(0, length);
        round.agree(Fingerprint.of(CollectiveKind.BROADCAST_ARRAY, element, root));
        if (team.me != root) {
            access.load(round.inbox(root), values, 0, first);
        }
        try (Pipe _ = pipe.open(bytes())) {
            for (int from = first, count; from < length; from += count) {
                count = pipe.piece(element, length - from);
                if (team.me == root) {
                    access.store(values, from, pipe.outbox(), count);
                    pipe.send(0, (long) count << element.shift);
                }
                pipe.exchange();
                if (team.me != root) {
                    access.load(pipe.inbox(root), values, from, count);
                }
            }
            pipe.finish();
        }
    }
}
