package org.jshmem.internal.record;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.ToIntFunction;
import org.jshmem.Operation;
import org.jshmem.internal.collective.Staging;
import org.jshmem.internal.listener.Listeners;
import org.jshmem.internal.team.CollectiveKind;
import org.jshmem.internal.team.TeamState;
import org.jspecify.annotations.Nullable;

/** One {@code route}. */
public final class Route extends RecordCollective {
    private final @Nullable Collection<?> mine;
    private final @Nullable ToIntFunction<@Nullable Object> member;

    /** For listeners. */
    private final int[] bytesSent;

    @SuppressWarnings("unchecked") // The function gets only values of its own type.
    private Route(TeamState team, Staging staging, @Nullable Collection<?> mine, @Nullable ToIntFunction<?> member) {
        super(team, staging, CollectiveKind.ROUTE);
        this.mine = mine;
        this.member = (ToIntFunction<@Nullable Object>) member;
        bytesSent = new int[team.size];
    }

    public static List<?> run(
            TeamState team,
            Staging staging,
            @Nullable Class<?> type,
            @Nullable Collection<?> mine,
            @Nullable ToIntFunction<?> member) {
        Route route = new Route(team, staging, mine, member);
        List<?> received = route.run(type, Listeners.NO_PE);
        route.notifyParts();
        return received;
    }

    /** Counts first, so that a parcel of flat records is made at its final size. */
    @Override
    byte[][] pack(RecordType type) {
        ToIntFunction<@Nullable Object> function = required(member, "function");
        @Nullable Object[] values = required(mine, "collection").toArray();
        int[] targets = new int[values.length];
        int[] counts = new int[team.size];
        try {
            findTargets(function, values, targets, counts);
        } catch (Throwable e) {
            failure = e;
            return toAll(Parcel.failed());
        }
        int keeper = type.codec.isImmutable() ? team.me : -1;
        if (keeper >= 0) {
            kept = new ArrayList<>(counts[keeper]);
            counts[keeper] = 0;
        }
        Parcel[] parcels = new Parcel[team.size];
        for (int target = 0; target < team.size; target++) {
            parcels[target] = new Parcel(call, type, counts[target]);
        }
        distribute(values, targets, keeper, parcels);
        byte[][] packed = new byte[team.size][];
        for (int target = 0; target < team.size; target++) {
            packed[target] = parcels[target].toBytes();
            bytesSent[target] = Parcel.valueBytes(packed[target]);
        }
        return packed;
    }

    @Override
    long bytes(byte[][] parcels) {
        long sum = 0;
        for (byte[] parcel : parcels) {
            sum += Parcel.valueBytes(parcel);
        }
        return sum;
    }

    private void findTargets(
            ToIntFunction<@Nullable Object> function, @Nullable Object[] values, int[] targets, int[] counts) {
        for (int i = 0; i < values.length; i++) {
            int target = function.applyAsInt(values[i]);
            if (target < 0 || target >= counts.length) {
                throw noMember(target, i);
            }
            targets[i] = target;
            counts[target]++;
        }
    }

    private void distribute(@Nullable Object[] values, int[] targets, int keeper, Parcel[] parcels) {
        for (int i = 0; i < values.length; i++) {
            if (targets[i] == keeper) {
                kept.add(values[i]);
            } else {
                parcels[targets[i]].add(values[i]);
            }
        }
    }

    private IllegalArgumentException noMember(int target, int index) {
        return new IllegalArgumentException("route: the function gave " + target + " for element " + index
                + ", but the members are 0 to " + (team.size - 1) + "; Team.owner gives the member for any key");
    }

    /** After the call, so that a listener can run collectives on this team. */
    private void notifyParts() {
        for (int target = 0; target < team.size; target++) {
            Listeners.sentPart(Operation.ALLTOALLV_PART, team.pes[target], bytesSent[target]);
        }
    }
}
