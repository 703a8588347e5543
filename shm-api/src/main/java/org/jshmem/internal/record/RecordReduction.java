package org.jshmem.internal.record;

import java.util.List;
import java.util.function.BinaryOperator;
import org.jshmem.internal.collective.Staging;
import org.jshmem.internal.listener.Listeners;
import org.jshmem.internal.team.CollectiveKind;
import org.jshmem.internal.team.TeamState;
import org.jspecify.annotations.Nullable;

/**
 * One {@code reduce} of records. Member 0 alone folds, and sends everyone the result. So all get equal results even
 * from an operator that draws random numbers, or that differs between a job's programs.
 */
public final class RecordReduction extends RecordCollective {
    private final @Nullable BinaryOperator<@Nullable Object> op;
    private final @Nullable Object value;

    @SuppressWarnings("unchecked") // The operator gets only values of its own type.
    private RecordReduction(TeamState team, Staging staging, @Nullable BinaryOperator<?> op, @Nullable Object value) {
        super(team, staging, CollectiveKind.REDUCE_RECORD);
        this.op = (BinaryOperator<@Nullable Object>) op;
        this.value = value;
    }

    public static @Nullable Object run(
            TeamState team,
            Staging staging,
            @Nullable Class<?> type,
            @Nullable BinaryOperator<?> op,
            @Nullable Object value) {
        return new RecordReduction(team, staging, op, value)
                .run(type, Listeners.NO_PE)
                .getFirst();
    }

    @Override
    byte[][] pack(RecordType type) {
        required(op, "operator");
        byte[][] parcels = toAll(Parcel.of(call, type, NO_VALUES));
        parcels[0] = Parcel.of(call, type, new Object[] {value});
        return parcels;
    }

    @Override
    List<@Nullable Object> transfer(byte[][] parcels) {
        byte[][] operands = exchange(parcels);
        if (operands == null) {
            return List.of();
        }
        return super.transfer(toAll(team.me == 0 ? fold(unpack(operands)) : Parcel.of(call, type(), NO_VALUES)));
    }

    /** Returns the result's parcel. The operands are copies, so the operator may change them. */
    private byte[] fold(List<@Nullable Object> operands) {
        if (failure == null) {
            try {
                Object result = operands.getFirst();
                for (Object operand : operands.subList(1, team.size)) {
                    result = required(op, "operator").apply(result, operand);
                }
                return Parcel.of(call, type(), new Object[] {result});
            } catch (Throwable e) {
                failure = e;
            }
        }
        return Parcel.failed();
    }
}
