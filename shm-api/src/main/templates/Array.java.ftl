<#include "types.ftl">
<@pp.dropOutputFile/>
<#list types as type>
<#assign t = type.t, T = type.T, A = "${type.T}Array", R = "Remote${type.T}s", K = "${type.T}Kernel">
<@file A "Array"/>

import static org.jshmem.${K}.SHIFT;

<#if type.waits>
import java.time.Duration;
</#if>
import org.jshmem.atomics.Self;
import org.jspecify.annotations.Nullable;

/**
 * A symmetric array of {@code ${t}}, from {@link Shmem#alloc${T}s}. Its own {@code get} and {@code set} are plain loads
 * and stores on this PE's copy, which the JIT may move as it does a Java array's. {@link #on(int)} gives any PE's copy.
 */
public final class ${A} extends SymmetricArray<${A}> {
    private static final @Nullable ${R}[] NO_REMOTES = {};
<#if type.atomic>

    /** As many cache misses as are worth having under way before their atomics run. */
    private static final int BATCH = 256;
</#if>

    /** Filled on first use, so that a slice costs little. A race makes a twin, which is as good. */
    private @Nullable ${R}[] remotes = NO_REMOTES;
<#if type.atomic>

    @SuppressWarnings("UnusedVariable") // Keeps the JIT from dropping the loads that fetch a batch's lines.
    private ${t} fetched;
</#if>

    ${A}(Allocation allocation, long offset, long length, boolean whole) {
        super(allocation, Element.${t?upper_case}, offset, length, whole);
    }

    ${A}(Allocation allocation, long length) {
        this(allocation, Self.offsetOf(Self.PE, allocation.block.displacement()), length, true);
    }

    @Override
    public ${A} slice(long from, long length) {
        return new ${A}(allocation, checkRange("slice", from, length) << SHIFT, length, false);
    }

    @Override
    public ${A} resize(long length) {
        return new ${A}(allocation.session.allocations.resize(this, length), length);
    }
<#if t == "byte">
<#list types?filter(other -> other.t != "byte") as other>

    /** {@return the same memory as {@code ${other.t}}s} It must be aligned for them, at both ends. C: a cast. */
    public ${other.T}Array as${other.T}s() {
        return new ${other.T}Array(allocation, offset(), lengthAs("as${other.T}s", Element.${other.t?upper_case}), false);
    }
</#list>
</#if>

    /** {@return an element of this PE's copy} A loop may see one value for ever. C: {@code array[index]}. */
    public ${t} get(long index) {
        return ${K}.getFlat(checkedAddress("get", index, SHIFT));
    }

    /** Sets an element of this PE's copy. C: {@code array[index] = value}. */
    public void set(long index, ${t} value) {
        ${K}.setFlat(checkedAddress("set", index, SHIFT), value);
    }
<#list [{"call": "get", "buffer": "dest", "does": "Copies elements of this PE's copy to", "copy": "read(offset, dest, from, count)"},
        {"call": "set", "buffer": "source", "does": "Sets elements of this PE's copy from", "copy": "write(source, from, offset, count)"}] as way>

    /** ${way.does} a part of a Java array. C: {@code memcpy}. */
    public void ${way.call}(long index, ${t}[] ${way.buffer}, int from, int count) {
        long offset = checkRange("${way.call}", index, count) << SHIFT;
        Checks.buffer("${way.call}", from, count, ${way.buffer}.length);
        ${K}.${way.copy};
    }

    /** ${way.does} a whole Java array. C: {@code memcpy}. */
    public void ${way.call}(long index, ${t}[] ${way.buffer}) {
        ${way.call}(index, ${way.buffer}, 0, ${way.buffer}.length);
    }
</#list>

    /** Sets every element of this PE's copy. C: a loop. */
    public void fill(${t} value) {
        ${K}.fill(checkRange("fill", 0, length) << SHIFT, length, value);
    }

    /** {@return this PE's copy in a new Java array} C: {@code memcpy}. */
    public ${t}[] toArray() {
        ${t}[] array = new ${t}[javaLength()];
        get(0, array);
        return array;
    }

    /** {@return a PE's copy, this PE's own included} It allocates nothing after the first call. C: {@code pe}. */
    public ${R} on(int pe) {
        @Nullable ${R}[] known = remotes;
        if (pe >= 0 && pe < known.length) {
            ${R} remote = known[pe];
            if (remote != null && remote.isLive()) {
                return remote;
            }
        }
        return firstOn(pe);
    }

    /** {@return the copy of a team's member} C: {@code shmem_team_translate_pe}, then {@code pe}. */
    public ${R} on(Team team, int pe) {
        return on(team.crew.worldPe("on", pe));
    }

    /** {@return the copy of a member of a context's team} C: the {@code shmem_ctx_} forms. */
    public ${R} on(Context context, int pe) {
        return on(context.worldPe("on", pe));
    }

    /** {@return the copy of the PE that a {@link GlobalPointer} names, from the element that it names on} */
    public ${R} at(long pointer) {
        long index = indexOfPointer("at", pointer);
        return new ${R}(this, GlobalPointer.pe(pointer), index);
    }
<#list [{"call": "gather", "buffer": "dest", "doc": "Gets element {@code indices[i]} of PE {@code pes[i]} into {@code dest[i]}", "c": "g", "step": "dest[i] = ${K}.get(offsetOf(\"gather\", pes[i], indices[i]))"},
        {"call": "scatter", "buffer": "source", "doc": "Puts {@code source[i]} into element {@code indices[i]} of PE {@code pes[i]}", "c": "p", "step": "${K}.put(offsetOf(\"scatter\", pes[i], indices[i]), source[i])"}] as way>

    /**
     * ${way.doc}, for each {@code i}
     * below {@code count}, in order. The cache misses overlap. C: a loop of {@code shmem_${way.c}}.
     */
    public void ${way.call}(int[] pes, long[] indices, ${t}[] ${way.buffer}, int count) {
        checkBatch("${way.call}", pes, indices, ${way.buffer}.length, count);
        boolean told = Hooks.before(Operation.${way.call?upper_case}, Hooks.NO_PE, (long) count << SHIFT);
        for (int i = 0; i < count; i++) {
            ${way.step};
        }
        Hooks.after(told, Operation.${way.call?upper_case}, Hooks.NO_PE, (long) count << SHIFT);
    }
</#list>
<#if type.atomic>

    /**
     * Combines {@code values[i]} atomically into element {@code indices[i]} of PE {@code pes[i]}, for each {@code i}
     * below {@code count}. At random places this is faster than single atomics, whose cache misses cannot overlap.
     * The operator is one of {@code SUM}, {@code MIN}, {@code MAX}<#if type.integral>, {@code AND}, {@code OR}, {@code XOR}</#if>.
     * C: a loop of {@code shmem_atomic_add} or a relative.
     */
    public void atomicUpdate(Op op, int[] pes, long[] indices, ${t}[] values, int count) {
        checkBatch("atomicUpdate", pes, indices, values.length, count);
        element.checkAtomic("atomicUpdate", op);
        boolean told = Hooks.before(Operation.ATOMIC_UPDATE, Hooks.NO_PE, (long) count << SHIFT);
        for (int from = 0, to; from < count; from = to) {
            to = from + Math.min(BATCH, count - from);
            fetchLines(pes, indices, from, to);
            for (int i = from; i < to; i++) {
                ${K}.update(op, offsetOf("atomicUpdate", pes[i], indices[i]), values[i]);
            }
        }
        Hooks.after(told, Operation.ATOMIC_UPDATE, Hooks.NO_PE, (long) count << SHIFT);
    }

    /** Java has no prefetch, but loads that nothing waits for do as well. */
    private void fetchLines(int[] pes, long[] indices, int from, int to) {
        ${t} sum = 0;
        for (int i = from; i < to; i++) {
            sum += ${K}.getPlain(offsetOf("atomicUpdate", pes[i], indices[i]));
        }
        if (sum == ${type.box}.MAX_VALUE) {
            fetched = sum;
        }
    }
</#if>
<#if type.waits>
<#assign cast = (t == "long")?then("", "(${t}) ")>

    /**
     * Waits until an element of this PE's copy compares with a value as asked. The caller then sees what the writer
     * fenced before it. C: {@code shmem_wait_until}, {@code shmem_signal_wait_until}.
     *
     * @return the element's value that satisfied the wait
     * @throws DeadlockException if no thread of any PE can write it any more
     */
    public ${t} waitUntil(long index, Cmp cmp, ${t} value) {
        return ${cast}ElementWait.until(this, index, SHIFT, cmp, value);
    }

    /**
     * As {@link #waitUntil(long, Cmp, ${t})}, for a limited time. C: a loop of {@code shmem_test}.
     *
     * @return false if the time ran out
     */
    public boolean waitUntil(long index, Cmp cmp, ${t} value, Duration timeout) {
        return ElementWait.until(this, index, cmp, value, timeout);
    }

    /** {@return whether an element of this PE's copy compares with a value as asked} C: {@code shmem_test}. */
    public boolean test(long index, Cmp cmp, ${t} value) {
        return ElementWait.test(this, index, SHIFT, cmp, value);
    }

    /** {@return a wait set that compares every element with one value} C: {@code shmem_wait_until_all}. */
    public WaitSet watch(Cmp cmp, ${t} value) {
        return new WaitSet(this, cmp, new long[] {value}, false);
    }

    /**
     * {@return a wait set that compares each element with a value of its own} The values are copied. C: {@code
     * shmem_wait_until_all_vector}.
     */
    public WaitSet watch(Cmp cmp, ${t}[] values) {
        long[] copy = new long[values.length];
        for (int i = 0; i < copy.length; i++) {
            copy[i] = values[i];
        }
        return new WaitSet(this, cmp, copy, true);
    }
</#if>

    private long offsetOf(String call, int pe, long index) {
        return numberOn(call, pe, index, SHIFT) << SHIFT;
    }

    private ${R} firstOn(int pe) {
        checkTarget("on", pe);
        @Nullable ${R}[] known = remotes;
        if (known.length == 0) {
            known = new ${R}[Self.PES];
            remotes = known;
        }
        ${R} remote = new ${R}(this, pe, 0);
        if (whole) {
            allocation.watch(remote);
        }
        known[pe] = remote;
        return remote;
    }
}
</#list>
