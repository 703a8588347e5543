package org.jshmem.internal.record;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jshmem.CollectiveMismatchException;
import org.jshmem.atomics.sync.TeamSlot;
import org.jshmem.atomics.sync.WaitReport;
import org.jshmem.heap.Memory;
import org.jshmem.heap.job.SharedText;
import org.jshmem.internal.collective.RaggedExchange;
import org.jshmem.internal.collective.Staging;
import org.jshmem.internal.element.Element;
import org.jshmem.internal.memory.Checks;
import org.jshmem.internal.team.Collective;
import org.jshmem.internal.team.CollectiveKind;
import org.jshmem.internal.team.Fingerprint;
import org.jshmem.internal.team.TeamState;
import org.jshmem.internal.team.UserFailure;
import org.jspecify.annotations.Nullable;

/**
 * The frame of a collective of records. Every member packs a {@link Parcel} for every member, empty if it has nothing
 * to say, so all learn from one exchange whether a member has failed or names another type. The call ends with {@link
 * UserFailure#share}, since the program's functions and constructors may throw on some members only.
 */
abstract class RecordCollective extends Collective {
    static final Object[] NO_VALUES = {};

    final String call;

    /** What the program's own code has thrown on this member. */
    @Nullable
    Throwable failure;

    /** This member's values for itself, if they are immutable and so are not in its parcel. */
    List<@Nullable Object> kept = List.of();

    private final Staging staging;
    private final CollectiveKind kind;
    private @Nullable RecordType type;
    private @Nullable RuntimeException refusal;
    private byte[][] parcels;
    private List<@Nullable Object> result = List.of();

    RecordCollective(TeamState team, Staging staging, CollectiveKind kind) {
        super(team);
        this.staging = staging;
        this.kind = kind;
        call = kind.label;
        parcels = toAll(Parcel.failed());
    }

    /**
     * Returns a parcel for each member, unless it sets {@link #failure}. An exception is a refusal, which every member
     * throws.
     */
    abstract byte[][] pack(RecordType type);

    /** Returns the call's result. By default that is what the members sent this one, in team order. */
    List<@Nullable Object> transfer(byte[][] parcels) {
        byte[][] received = exchange(parcels);
        return received == null ? List.of() : unpack(received);
    }

    /** Returns the bytes that listeners hear of. */
    long bytes(byte[][] parcels) {
        return Parcel.valueBytes(parcels[0]);
    }

    /** Packs before it enters, since listeners are told the bytes. */
    final List<@Nullable Object> run(@Nullable Class<?> javaClass, int pe) {
        team.checkLive(call);
        try {
            type = RecordType.of(call, javaClass);
            parcels = pack(type);
        } catch (RuntimeException e) {
            refusal = e;
        } catch (Error e) {
            failure = e; // Nothing is shared yet, so the team can go on: the heap may be too small, say.
        }
        run(kind, pe, bytes(parcels));
        return result;
    }

    @Override
    protected final void check() {
        if (refusal != null) {
            throw refusal;
        }
    }

    @Override
    protected final long execute() {
        byte[][] outgoing = parcels;
        parcels = new byte[0][];
        result = transfer(outgoing);
        UserFailure.share(team, failure);
        return 0;
    }

    /** Returns each member's parcel for this one; null on all members if one has failed. */
    final byte @Nullable [][] exchange(byte[][] outgoing) {
        byte[][] received = new byte[team.size][];
        new RaggedExchange(team, round, staging, Element.BYTE, outgoing).run(Fingerprint.of(kind), received);
        received[team.me] = outgoing[team.me];
        Arrays.fill(outgoing, received[team.me]); // Lets the collector take the others, before records fill the heap.
        boolean sameType = true;
        for (byte[] parcel : received) {
            if (Parcel.isFailed(parcel)) {
                return null;
            }
            sameType &= Parcel.tag(parcel) == Parcel.tag(received[0]);
        }
        if (!sameType) {
            throw mismatch();
        }
        return received;
    }

    /** Returns the parcels' values in a new list. If a constructor throws, it sets {@link #failure}. */
    final List<@Nullable Object> unpack(byte[][] received) {
        try {
            long count = kept.size();
            for (byte[] parcel : received) {
                count += Parcel.count(parcel);
            }
            if (count > Checks.LONGEST_JAVA_ARRAY) {
                throw new IllegalArgumentException(call + ": " + count + " values came to member " + team.me
                        + ", but a list holds at most " + Checks.LONGEST_JAVA_ARRAY + "; send them in several calls");
            }
            List<@Nullable Object> values = new ArrayList<>((int) count);
            for (int member = 0; member < team.size; member++) {
                if (member == team.me) {
                    values.addAll(kept);
                }
                Parcel.unpack(call, type(), received[member], values);
            }
            return values;
        } catch (Throwable e) {
            failure = e;
            return List.of();
        }
    }

    /** One array for all members is sent only once. */
    final byte[][] toAll(byte[] parcel) {
        byte[][] same = new byte[team.size][];
        Arrays.fill(same, parcel);
        return same;
    }

    final RecordType type() {
        return Objects.requireNonNull(type);
    }

    final <T> T required(@Nullable T argument, String name) {
        if (argument == null) {
            throw new NullPointerException(call + ": the " + name + " is null; every member passes one");
        }
        return argument;
    }

    /** Meets once more, to learn what the members' types are. */
    private CollectiveMismatchException mismatch() {
        new SharedText(Memory.ALL, round.outbox(), TeamSlot.PAYLOAD_BYTES).write(type().signature);
        round.sync();
        Map<String, BitSet> callers = new LinkedHashMap<>();
        for (int member = 0; member < team.size; member++) {
            String signature = new SharedText(Memory.ALL, round.inbox(member), TeamSlot.PAYLOAD_BYTES).read();
            callers.computeIfAbsent(signature, _ -> new BitSet()).set(team.pes[member]);
        }
        StringBuilder report = new StringBuilder(
                "the PEs disagree on a collective call. All members of a team must pass the same type.");
        callers.forEach(
                (signature, pes) -> report.append("\n  " + WaitReport.name(pes) + ": " + call + " of " + signature));
        return new CollectiveMismatchException(report.toString());
    }
}
