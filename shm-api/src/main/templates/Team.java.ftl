<#include "types.ftl">
<@pp.dropOutputFile/>
<@file "Team" "Team"/>

import java.util.Objects;
import java.util.Optional;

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

    final Crew crew;

    Team(Crew crew) {
        this.crew = crew;
    }

    /** {@return this PE's number in the team} C: {@code shmem_team_my_pe}. */
    public int myPe() {
        crew.checkLive("myPe");
        return crew.me;
    }

    /** {@return the number of members} C: {@code shmem_team_n_pes}. */
    public int nPes() {
        crew.checkLive("nPes");
        return crew.size;
    }

    /** {@return a member's number in another team; -1 unless it is in both} C: {@code shmem_team_translate_pe}. */
    public int translatePe(int pe, Team other) {
        crew.checkLive("translatePe");
        other.crew.checkLive("translatePe");
        return pe >= 0 && pe < crew.size ? other.crew.memberOf(crew.pes[pe]) : -1;
    }

    /**
     * Makes a team of the members {@code start + i * stride}, for {@code i} below {@code size}. Every member of this
     * team calls. C: {@code shmem_team_split_strided}.
     *
     * @return the new team; empty on a PE that is not in it
     */
    public Optional<Team> splitStrided(int start, int stride, int size) {
        return Splits.strided(crew, start, stride, size);
    }

    /**
     * Lays the members out row by row; the last row may be short. C: {@code shmem_team_split_2d}.
     *
     * @return this PE's row and column
     */
    public Grid split2d(int columns) {
        return Splits.grid(crew, columns);
    }

    /**
     * Makes a team for each colour, ordered by key and then by number in this team. C has {@code MPI_Comm_split}.
     *
     * @return the team of this PE's colour, which is 0 or more
     */
    public Team split(int color, int key) {
        return Splits.byColor(crew, color, key);
    }

    /** Ends the team and its contexts; a collective. Teams split from it live on. C: {@code shmem_team_destroy}. */
    public void destroy() {
        Splits.destroy(crew);
    }

    /** {@return a new context that uses this team's numbers} C: {@code shmem_team_create_ctx}. */
    public Context createContext(Context.Option... options) {
        crew.checkLive("createContext");
        for (Context.Option option : options) {
            Objects.requireNonNull(option, "option");
        }
        return new Context(this, false);
    }

    /** Returns once every member has called. Their earlier plain stores are then visible. C: {@code shmem_team_sync}. */
    public void sync() {
        Transfers.synchronize(crew, Call.SYNC);
    }

    /** As {@link #sync}, and completes the members' puts and atomics too. C: {@code shmem_quiet}, {@code shmem_sync}. */
    public void barrier() {
        Transfers.synchronize(crew, Call.BARRIER);
    }

    /** Copies the root's source to every member's dest, its own too. Works in place. C: {@code shmem_broadcast}. */
    public <A extends SymmetricArray<A>> void broadcast(A dest, A source, int root) {
        Transfers.broadcast(crew, dest, source, root);
    }

    /**
     * Gives every member all the sources, which have one length, end to end. A source may start anywhere, and may be
     * the caller's own part of dest. C: {@code shmem_fcollect}.
     */
    public <A extends SymmetricArray<A>> void fcollect(A dest, A source) {
        Transfers.collect(crew, Call.FCOLLECT, dest, source);
    }

    /**
     * As {@link #fcollect(SymmetricArray, SymmetricArray)}, with sources of any lengths. C: {@code shmem_collect}.
     *
     * @return the number of elements written to dest
     */
    public <A extends SymmetricArray<A>> long collect(A dest, A source) {
        return Transfers.collect(crew, Call.COLLECT, dest, source);
    }

    /**
     * Sends block j of member i's source to block i of member j's dest. A block has {@code source.length() / nPes()}
     * elements. C: {@code shmem_alltoall}.
     */
    public <A extends SymmetricArray<A>> void alltoall(A dest, A source) {
        Transfers.alltoall(crew, dest, source);
    }

    /**
     * As {@link #alltoall}, with {@code count} elements for each pair of members, and a stride from each element to the
     * next. C: {@code shmem_alltoalls}.
     */
    public <A extends SymmetricArray<A>> void alltoallStrided(
            A dest, A source, long destStride, long sourceStride, long count) {
        Transfers.alltoallStrided(crew, dest, source, destStride, sourceStride, count);
    }

    /** Reduces a symmetric array in place. C: {@code shmem_sum_reduce} and its relatives. */
    public <A extends SymmetricArray<A>> void reduce(Op op, A values) {
        reduce(op, values, values);
    }

    /** {@return all members' values, combined by {@code AND}, {@code OR} or {@code XOR}} C: {@code shmem_and_reduce}. */
    public boolean reduce(Op op, boolean value) {
        return ValueCollectives.fold(crew, Call.REDUCE_BOOLEAN, Element.LONG, op, value ? 1 : 0) != 0;
    }
<#list [{"name": "reduce", "call": "REDUCE", "over": "all members", "c": "shmem_sum_reduce", "more": ""},
        {"name": "inclusiveScan", "call": "INCLUSIVE_SCAN", "over": "the members up to this one", "c": "shmem_sum_inscan", "more": ""},
        {"name": "exclusiveScan", "call": "EXCLUSIVE_SCAN", "over": "the members before this one", "c": "shmem_sum_exscan", "more": " Member 0 gets the operator's identity."}] as fold>

    /**
     * Combines the sources of ${fold.over}, element by element and in team order, so that every
     * run gives the same bits. Works in place.${fold.more} C: {@code ${fold.c}}, with any operator.
     */
    public <A extends SymmetricArray<A>> void ${fold.name}(Op op, A dest, A source) {
        Reductions.run(crew, Call.${fold.call}, op, dest, source);
    }
<#list types?filter(type -> type.shift == 3) as type>

    /**
     * {@return the values of ${fold.over}, combined in team order}${fold.more}
     * C: {@code ${fold.c}} of one element, with any operator.
     */
    public ${type.t} ${fold.name}(Op op, ${type.t} value) {
        long bits = ${toBits(type, "value")};
        return ${fromBits(type, "ValueCollectives.fold(crew, Call.${fold.call}_VALUE, Element.${type.t?upper_case}, op, bits)")};
    }
</#list>
</#list>
<#list types as type>
<#assign t = type.t, E = "Element." + type.t?upper_case>
<#if type.atomic>

    /** {@return the root's value} C: {@code shmem_broadcast} of one element. */
    public ${t} broadcast(${t} value, int root) {
        long bits = ValueCollectives.broadcast(crew, ${E}, ${toBits(type, "value")}, root);
        return ${fromBits(type, (type.shift == 3)?then("bits", "(int) bits"))};
    }

    /** {@return every member's value, in team order} C: {@code shmem_fcollect} of one element. */
    public ${t}[] fcollect(${t} value) {
        ${t}[] values = new ${t}[crew.size];
        values[crew.me] = value;
        ValueCollectives.fcollect(crew, ${E}, values);
        return values;
    }
</#if>

    /** Reduces a Java array, of one length on all members, in place. C: {@code shmem_sum_reduce} and its relatives. */
    public void reduce(Op op, ${t}[] values) {
        JavaArrayCollectives.reduce(crew, ${E}, op, values);
    }

    /** Copies the root's Java array into the others', which have the same length. C: {@code shmem_broadcast}. */
    public void broadcast(${t}[] values, int root) {
        JavaArrayCollectives.broadcast(crew, ${E}, values, root);
    }

    /** {@return the members' Java arrays, of any lengths, end to end} C: {@code shmem_collect}. */
    public ${t}[] collect(${t}[] mine) {
        return (${t}[]) JavaArrayCollectives.collect(crew, ${E}, mine);
    }
</#list>

    @Override
    public String toString() {
        return "team of " + crew.size + " PEs, in which this is PE " + crew.me;
    }
}
