<#include "/@atomics/types.ftl">
<@pp.dropOutputFile/>
<@file "org.jshmem" "Team" "Team"/>

import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.function.LongConsumer;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.jshmem.heap.ThisPe;
import org.jshmem.internal.collective.AllToAll;
import org.jshmem.internal.collective.Barrier;
import org.jshmem.internal.collective.Broadcast;
import org.jshmem.internal.collective.Collect;
import org.jshmem.internal.collective.ForEach;
import org.jshmem.internal.collective.JavaArrayBroadcast;
import org.jshmem.internal.collective.JavaArrayCollect;
import org.jshmem.internal.collective.JavaArrayReduction;
import org.jshmem.internal.collective.Locate;
import org.jshmem.internal.collective.RaggedAllToAll;
import org.jshmem.internal.collective.Reduction;
import org.jshmem.internal.collective.Staging;
import org.jshmem.internal.collective.StridedAllToAll;
import org.jshmem.internal.collective.StringCollective;
import org.jshmem.internal.collective.ValueBroadcast;
import org.jshmem.internal.collective.ValueCollect;
import org.jshmem.internal.collective.ValueReduction;
import org.jshmem.internal.element.Element;
import org.jshmem.internal.file.FileLoad;
import org.jshmem.internal.file.FileShape;
import org.jshmem.internal.file.FileWrite;
import org.jshmem.internal.file.Part;
import org.jshmem.internal.lines.Lines;
import org.jshmem.internal.memory.Region;
import org.jshmem.internal.observer.Observers;
import org.jshmem.internal.record.Hash;
import org.jshmem.internal.record.RecordBroadcast;
import org.jshmem.internal.record.RecordCollect;
import org.jshmem.internal.record.RecordReduction;
import org.jshmem.internal.record.RecordType;
import org.jshmem.internal.record.Route;
import org.jshmem.internal.team.CollectiveKind;
import org.jshmem.internal.team.Destroy;
import org.jshmem.internal.team.Split;
import org.jshmem.internal.team.TeamSlots;
import org.jshmem.internal.team.TeamState;
import org.jspecify.annotations.Nullable;

/**
 * Some PEs, numbered from 0, and their collectives: C's {@code shmem_team_t}.
 *
 * <p>Every member makes the same calls in the same order, with the same arguments, or all get a {@link
 * CollectiveMismatchException}. What one member refuses, all do. Collectives need no barrier before or between them: a
 * source is read only after its PE has entered, and may be overwritten as soon as the call returns. The source's
 * length is the count, and a dest may be longer. One thread of a PE calls at a time; different teams work in parallel.
 */
public final class Team {
    /**
     * The two teams that {@link #split2d} gives each PE.
     *
     * @param row the PEs of its row: C's x-axis team
     * @param column the PEs of its column: C's y-axis team
     */
    public record Grid(Team row, Team column) {}

    final TeamState state;
    private final TeamSlots slots;
    private final Staging staging;

    // The collectives that allocate nothing keep an object each.
    private final Barrier barrier;
    private final Broadcast broadcast;
    private final Collect collect;
    private final AllToAll allToAll;
    private final StridedAllToAll stridedAllToAll;
    private final Reduction reduction;
    private final ValueBroadcast valueBroadcast;
    private final ValueReduction valueReduction;
    private final JavaArrayBroadcast javaArrayBroadcast;
    private final JavaArrayReduction javaArrayReduction;

    Team(TeamState state, TeamSlots slots, Staging staging) {
        this.state = state;
        this.slots = slots;
        this.staging = staging;
        barrier = new Barrier(state);
        broadcast = new Broadcast(state);
        collect = new Collect(state);
        allToAll = new AllToAll(state);
        stridedAllToAll = new StridedAllToAll(state);
        reduction = new Reduction(state);
        valueBroadcast = new ValueBroadcast(state);
        valueReduction = new ValueReduction(state);
        javaArrayBroadcast = new JavaArrayBroadcast(state, staging);
        javaArrayReduction = new JavaArrayReduction(state, staging);
    }

    /** {@return this PE's number in the team} C: {@code shmem_team_my_pe}. */
    public int myPe() {
        state.checkLive("myPe");
        return state.me;
    }

    /** {@return the number of members} C: {@code shmem_team_n_pes}. */
    public int nPes() {
        state.checkLive("nPes");
        return state.size;
    }

    /** {@return a member's number in another team; -1 unless it is in both} C: {@code shmem_team_translate_pe}. */
    public int translatePe(int pe, Team other) {
        state.checkLive("translatePe");
        other.state.checkLive("translatePe");
        return pe >= 0 && pe < state.size ? other.state.memberOf(state.pes[pe]) : -1;
    }

    /**
     * Makes a team of the members {@code start + i * stride}, for {@code i} below {@code size}. Every member of this
     * team calls. C: {@code shmem_team_split_strided}.
     *
     * @return the new team; empty on a PE that is not in it
     */
    public Optional<Team> splitStrided(int start, int stride, int size) {
        return Optional.ofNullable(Split.strided(state, slots, start, stride, size)).map(this::child);
    }

    /**
     * Lays the members out row by row; the last row may be short. C: {@code shmem_team_split_2d}.
     *
     * @return this PE's row and column
     */
    public Grid split2d(int columns) {
        List<TeamState> axes = Split.grid(state, slots, columns);
        return new Grid(child(axes.get(0)), child(axes.get(1)));
    }

    /**
     * Makes a team for each colour, ordered by key and then by number in this team. C has {@code MPI_Comm_split}.
     *
     * @return the team of this PE's colour, which is 0 or more
     */
    public Team split(int color, int key) {
        return child(Split.byColor(state, slots, color, key));
    }

    /** Ends the team and its contexts; a collective. Teams split from it live on. C: {@code shmem_team_destroy}. */
    public void destroy() {
        new Destroy(state, slots).run();
    }

    /** {@return a new context that uses this team's numbers} C: {@code shmem_team_create_ctx}. */
    public Context createContext(Context.Option... options) {
        state.checkLive("createContext");
        for (Context.Option option : options) {
            Objects.requireNonNull(option, "option");
        }
        return new Context(this, false);
    }

    /**
     * Returns once every member has called. Their earlier plain stores are then visible. C: {@code shmem_team_sync}.
     */
    public void sync() {
        barrier.run(CollectiveKind.SYNC);
    }

    /**
     * As {@link #sync}, and completes the members' puts and atomics too. C: {@code shmem_quiet}, {@code shmem_sync}.
     */
    public void barrier() {
        barrier.run(CollectiveKind.BARRIER);
    }

    /** Copies the root's source to every member's dest, its own too. Works in place. C: {@code shmem_broadcast}. */
    public <A extends SymmetricArray<A>> void broadcast(A dest, A source, int root) {
        broadcast.run(regionOf(dest), regionOf(source), root);
    }

    /**
     * Gives every member all the sources, which have one length, end to end. A source may start anywhere, and may be
     * the caller's own part of dest. C: {@code shmem_fcollect}.
     */
    public <A extends SymmetricArray<A>> void fcollect(A dest, A source) {
        collect.run(CollectiveKind.FCOLLECT, regionOf(dest), regionOf(source));
    }

    /**
     * As {@link #fcollect(SymmetricArray, SymmetricArray)}, with sources of any lengths. C: {@code shmem_collect}.
     *
     * @return the number of elements written to dest
     */
    public <A extends SymmetricArray<A>> long collect(A dest, A source) {
        return collect.run(CollectiveKind.COLLECT, regionOf(dest), regionOf(source));
    }

    /**
     * Sends block j of member i's source to block i of member j's dest. A block has {@code source.length() / nPes()}
     * elements. C: {@code shmem_alltoall}.
     */
    public <A extends SymmetricArray<A>> void alltoall(A dest, A source) {
        allToAll.run(regionOf(dest), regionOf(source));
    }

    /**
     * As {@link #alltoall}, with {@code count} elements for each pair of members, and a stride from each element to the
     * next. C: {@code shmem_alltoalls}.
     */
    public <A extends SymmetricArray<A>> void alltoallStrided(
            A dest, A source, long destStride, long sourceStride, long count) {
        stridedAllToAll.run(regionOf(dest), regionOf(source), destStride, sourceStride, count);
    }

    /** Reduces a symmetric array in place. C: {@code shmem_sum_reduce} and its relatives. */
    public <A extends SymmetricArray<A>> void reduce(Op op, A values) {
        reduce(op, values, values);
    }

    /**
     * {@return all members' values, combined by {@code AND}, {@code OR} or {@code XOR}} C: {@code shmem_and_reduce}.
     */
    public boolean reduce(Op op, boolean value) {
        return valueReduction.run(CollectiveKind.REDUCE_BOOLEAN, Element.LONG, op, value ? 1 : 0) != 0;
    }
<#list [{"name": "reduce", "kind": "REDUCE", "over": "all members", "c": "reduce"},
        {"name": "inclusiveScan", "kind": "INCLUSIVE_SCAN", "over": "the members up to this one", "c": "inscan"},
        {"name": "exclusiveScan", "kind": "EXCLUSIVE_SCAN", "over": "the members before this one", "c": "exscan"}]
       as fold>

    /**
     * Combines the sources of ${fold.over}, element by element and in team order, so that every
     * run gives the same bits. Works in place. C: {@code shmem_sum_${fold.c}}, with any operator.
<#if fold.name == "exclusiveScan">
     * Member 0 gets the operator's identity.
</#if>
     */
    public <A extends SymmetricArray<A>> void ${fold.name}(Op op, A dest, A source) {
        reduction.run(CollectiveKind.${fold.kind}, op, regionOf(dest), regionOf(source));
    }
<#list types?filter(type -> type.shift == 3) as type>

    /**
     * {@return the values of ${fold.over}, combined in team order}
     * C: {@code shmem_sum_${fold.c}} of one element, with any operator.
<#if fold.name == "exclusiveScan">
     * Member 0 gets the operator's identity.
</#if>
     */
    public ${type.t} ${fold.name}(Op op, ${type.t} value) {
        long bits = ${toBits(type, "value")};
        long result = valueReduction.run(CollectiveKind.${fold.kind}_VALUE, Element.${type.t?upper_case}, op, bits);
        return ${fromBits(type, "result")};
    }
</#list>
</#list>
<#list types as type>
<#assign t = type.t, E = "Element." + type.t?upper_case, narrow = (type.shift == 3)?then("", "(int) ")>
<#if type.atomic>

    /** {@return the root's value} C: {@code shmem_broadcast} of one element. */
    public ${t} broadcast(${t} value, int root) {
        long bits = valueBroadcast.run(${E}, ${toBits(type, "value")}, root);
        return ${fromBits(type, narrow + "bits")};
    }

    /** {@return every member's value, in team order} C: {@code shmem_fcollect} of one element. */
    public ${t}[] fcollect(${t} value) {
        long[] bits = ValueCollect.run(state, ${E}, ${toBits(type, "value")});
        ${t}[] values = new ${t}[bits.length];
        for (int member = 0; member < bits.length; member++) {
            values[member] = ${fromBits(type, narrow + "bits[member]")};
        }
        return values;
    }
</#if>

    /** Reduces a Java array, of one length on all members, in place. C: {@code shmem_sum_reduce} and its relatives. */
    public void reduce(Op op, ${t}[] values) {
        javaArrayReduction.run(${E}, op, values);
        if (ThisPe.OBSERVED) {
            Observers.used("reduce", true, values, 0, values.length);
        }
    }

    /** Copies the root's Java array into the others', which have the same length. C: {@code shmem_broadcast}. */
    public void broadcast(${t}[] values, int root) {
        javaArrayBroadcast.run(${E}, values, root);
        if (ThisPe.OBSERVED) {
            Observers.used("broadcast", state.me != root, values, 0, values.length);
        }
    }

    /** {@return the members' Java arrays, of any lengths, end to end} C: {@code shmem_collect}. */
    public ${t}[] collect(${t}[] mine) {
        ${t}[] all = (${t}[]) JavaArrayCollect.run(state, staging, ${E}, mine);
        if (ThisPe.OBSERVED) {
            Observers.used("collect", false, mine, 0, mine.length);
        }
        return all;
    }
</#list>
<#list types as type>

    /**
     * Sends {@code parts[i]}, of any length, to member i. The parts are not changed. C has {@code MPI_Alltoallv}.
     *
     * @return new arrays: element i came from member i
     * @throws IllegalArgumentException on every member, if one does not pass a part for each member
     */
    public ${type.t}[][] alltoallv(${type.t}[][] parts) {
        ${type.t}[][] received = new ${type.t}[state.size][];
        RaggedAllToAll.run(state, staging, Element.${type.t?upper_case}, parts, received);
        received[state.me] = parts[state.me].clone();
        if (ThisPe.OBSERVED) {
            for (${type.t}[] part : parts) {
                Observers.used("alltoallv", false, part, 0, part.length);
            }
        }
        return received;
    }
</#list>

    /** {@return the root's string} Only the root's value is read, so the others may pass {@code (String) null}. */
    @SuppressWarnings("exports") // To require JSpecify transitively would make every modular program need it.
    public String broadcast(@Nullable String value, int root) {
        return StringCollective.broadcast(state, staging, value, root);
    }

    /** {@return every member's string, in team order} They may have any lengths. */
    public String[] fcollect(String value) {
        return StringCollective.fcollect(state, staging, value);
    }
<#list types?filter(type -> type.shift == 3) as type>

    /**
     * Finds who holds the value that {@code reduce} would return. C has {@code MPI_MINLOC} and {@code MPI_MAXLOC}.
<#if !type.integral>
     * So a NaN is both the least and the greatest, and -0.0 is less than 0.0.
</#if>
     *
     * @param op {@link Op#MIN} or {@link Op#MAX}
     * @return the lowest-numbered member that holds it
     */
    public int locate(Op op, ${type.t} value) {
        return Locate.run(state, Element.${type.t?upper_case}, op, ${toBits(type, "value")});
    }
</#list>

    /**
     * Runs each index from 0 to {@code count - 1} once, on whichever member is free, between two barriers. Slow tasks are
     * handed out one at a time and quick ones in chunks, so the tasks may be few and uneven, or many and tiny.
     *
     * <p>If a body throws, no member takes more tasks. That member gets its exception, and the team stays usable.
     *
     * @param count the number of tasks, the same on all members
     * @param body this member's own. It runs on the calling thread, and must call none of this team's collectives
     * @throws IllegalArgumentException if the count is negative
     * @throws ShmemException if another member's body has thrown; it names the member and the exception
     */
    public void forEach(long count, LongConsumer body) {
        ForEach.run(state, count, body);
    }
<#include "team/files.ftl">
<#include "team/records.ftl">

    @Override
    public String toString() {
        return "team of " + state.size + " PEs, in which this is PE " + state.me;
    }

    private Team child(TeamState child) {
        return new Team(child, slots, staging);
    }

    /** Passes null on, so that it is refused on all members together. */
    private static @Nullable Region regionOf(@Nullable SymmetricArray<?> array) {
        return array == null ? null : array.region;
    }
}
