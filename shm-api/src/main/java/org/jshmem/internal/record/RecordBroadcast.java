package org.jshmem.internal.record;

import java.util.List;
import org.jshmem.internal.collective.Staging;
import org.jshmem.internal.memory.Checks;
import org.jshmem.internal.team.CollectiveKind;
import org.jshmem.internal.team.TeamState;
import org.jspecify.annotations.Nullable;

/** One {@code broadcast} of a record. */
public final class RecordBroadcast extends RecordCollective {
    private final @Nullable Object value;
    private final int root;

    private RecordBroadcast(TeamState team, Staging staging, @Nullable Object value, int root) {
        super(team, staging, CollectiveKind.BROADCAST_RECORD);
        this.value = value;
        this.root = root;
    }

    public static @Nullable Object run(
            TeamState team, Staging staging, @Nullable Class<?> type, @Nullable Object value, int root) {
        return new RecordBroadcast(team, staging, value, root)
                .run(type, team.worldPeOrNone(root))
                .getFirst();
    }

    @Override
    byte[][] pack(RecordType type) {
        Checks.pe(call, root, team.size);
        return toAll(Parcel.of(call, type, team.me == root ? new Object[] {value} : NO_VALUES));
    }

    @Override
    List<@Nullable Object> transfer(byte[][] parcels) {
        round.setArgument(0, root);
        return super.transfer(parcels);
    }
}
