package org.jshmem.internal.record;

import java.util.Collection;
import java.util.List;
import org.jshmem.internal.collective.Staging;
import org.jshmem.internal.listener.Listeners;
import org.jshmem.internal.team.CollectiveKind;
import org.jshmem.internal.team.TeamState;
import org.jspecify.annotations.Nullable;

/** One {@code collect} of records. */
public final class RecordCollect extends RecordCollective {
    private final @Nullable Collection<?> mine;

    private RecordCollect(TeamState team, Staging staging, @Nullable Collection<?> mine) {
        super(team, staging, CollectiveKind.COLLECT_RECORDS);
        this.mine = mine;
    }

    public static List<?> run(TeamState team, Staging staging, @Nullable Class<?> type, @Nullable Collection<?> mine) {
        return new RecordCollect(team, staging, mine).run(type, Listeners.NO_PE);
    }

    @Override
    byte[][] pack(RecordType type) {
        return toAll(Parcel.of(call, type, required(mine, "collection").toArray()));
    }
}
