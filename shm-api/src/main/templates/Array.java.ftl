<#include "/@atomics/types.ftl">
<#include "frame.ftl">
<@pp.dropOutputFile/>
<#-- The frame of a call on elements of many PEs. -->
<#macro batch call operation values checks=[]>
<@frame check=['region.checkBatch("${call}", pes, indices, ${values}.length, count)'] + checks
        observe='Observers.OBSERVER.batch("${call}", ${operation}, region, pes, indices, ${values}, count)'
        operation=operation target="Listeners.NO_PE" bytes="(long) count << SHIFT">
            if (notified) {
                Listeners.reached(${operation}, pes, count, SHIFT);
            }
<#nested>
</@frame>
</#macro>
<#list types as type>
<#assign t = type.t, T = type.T, Array = "${type.T}Array", Remote = "Remote${type.T}s", Access = "${type.T}Access">
<@file "org.jshmem" Array "Array"/>

import static org.jshmem.atomics.${Access}.SHIFT;

<#if type.waits>
import java.time.Duration;
</#if>
import org.jshmem.atomics.Peer;
import org.jshmem.atomics.${Access};
import org.jshmem.heap.ThisPe;
<#if type.atomic>
import org.jshmem.internal.element.${T}Arithmetic;
</#if>
<#if t == "byte">
import org.jshmem.internal.element.Element;
</#if>
import org.jshmem.internal.listener.Listeners;
import org.jshmem.internal.memory.Checks;
import org.jshmem.internal.memory.Region;
import org.jshmem.internal.observer.Observers;
import org.jshmem.internal.observer.Span;
import org.jshmem.internal.session.Allocations;
<#if type.waits>
import org.jshmem.internal.waiting.ElementWait;
import org.jshmem.internal.waiting.SetWait;
</#if>
import org.jspecify.annotations.Nullable;

/**
 * A symmetric array of {@code ${t}}, from {@link Shmem#alloc${T}s}. Its own {@code get} and {@code set} are plain loads
 * and stores on this PE's copy, which the JIT may move as it does a Java array's. {@link #on(int)} gives any PE's copy.
 */
public final class ${Array} extends SymmetricArray<${Array}> {
    private static final @Nullable ${Remote}[] NO_REMOTES = {};
<#if type.atomic>

    /** As many cache misses as are worth having under way before their atomics run. */
    private static final int BATCH = 256;
</#if>

    /**
     * Filled on first use, so that a slice costs little. Two threads may each create a handle. They are
     * interchangeable, so no lock is needed.
     */
    private @Nullable ${Remote}[] remotes = NO_REMOTES;

    /** The same, while the allocation promises to clear it. A handle found here needs no check for liveness. */
    private @Nullable ${Remote}[] watchedRemotes = NO_REMOTES;
<#if type.atomic>

    @SuppressWarnings("UnusedVariable") // Keeps the JIT from dropping the loads that fetch a batch's lines.
    private ${t} fetched;
</#if>

    ${Array}(Allocations allocations, Region region, boolean whole) {
        super(allocations, region, whole);
    }

    @Override
    public ${Array} slice(long from, long length) {
        return new ${Array}(allocations, region.slice(from, length), false);
    }

    @Override
    public ${Array} resize(long length) {
        return new ${Array}(allocations, allocations.resize(region, whole, length), true);
    }
<#if t == "byte">
<#list types?filter(other -> other.t != "byte") as other>

    /** {@return the same memory as {@code ${other.t}}s} It must be aligned for them, at both ends. C: a cast. */
    public ${other.T}Array as${other.T}s() {
        return new ${other.T}Array(allocations, region.as("as${other.T}s", Element.${other.t?upper_case}), false);
    }
</#list>
</#if>
<#list ["long", "int"] as indexType>

    /**
     * {@return an element of this PE's copy} The JIT may hoist this load out of a loop, so do not poll with it: use
     * {@code waitUntil}. C: {@code array[index]}.
     */
    public ${t} get(${indexType} index) {
        if (ThisPe.OBSERVED) {
            observeGet(index);
        }
        return ${Access}.getAtAddress(checkedAddress("get", index, SHIFT));
    }

    /** Sets an element of this PE's copy. C: {@code array[index] = value}. */
    public void set(${indexType} index, ${t} value) {
        if (ThisPe.OBSERVED) {
            observeSet(index);
        }
        ${Access}.setAtAddress(checked${(indexType == "int")?then("Store", "")}Address("set", index, SHIFT), value);
    }
</#list>

    /** Copies elements of this PE's copy to a part of a Java array. C: {@code memcpy}. */
    public void get(long index, ${t}[] dest, int from, int count) {
        long offset = region.checkRange("get", index, count) << SHIFT;
        Checks.buffer("get", from, count, dest.length);
        if (ThisPe.OBSERVED) {
            observeCopy("get", false, index, dest, from, count);
        }
        ${Access}.read(offset, dest, from, count);
    }

    /** Copies elements of this PE's copy to a whole Java array. C: {@code memcpy}. */
    public void get(long index, ${t}[] dest) {
        get(index, dest, 0, dest.length);
    }

    /** Sets elements of this PE's copy from a part of a Java array. C: {@code memcpy}. */
    public void set(long index, ${t}[] source, int from, int count) {
        long offset = region.checkRange("set", index, count) << SHIFT;
        Checks.buffer("set", from, count, source.length);
        if (ThisPe.OBSERVED) {
            observeCopy("set", true, index, source, from, count);
        }
        ${Access}.write(source, from, offset, count);
    }

    /** Sets elements of this PE's copy from a whole Java array. C: {@code memcpy}. */
    public void set(long index, ${t}[] source) {
        set(index, source, 0, source.length);
    }

    /** Sets every element of this PE's copy. C: a loop. */
    public void fill(${t} value) {
        long offset = region.checkRange("fill", 0, region.length) << SHIFT;
        if (ThisPe.OBSERVED) {
            Observers.OBSERVER.local("fill", true, Span.of(region));
        }
        ${Access}.fill(offset, region.length, value);
    }

    /** {@return this PE's copy in a new Java array} C: {@code memcpy}. */
    public ${t}[] toArray() {
        ${t}[] array = new ${t}[javaLength()];
        get(0, array);
        return array;
    }

    /** {@return a PE's copy, this PE's own included} It allocates nothing after the first call. C: {@code pe}. */
    public ${Remote} on(int pe) {
        @Nullable ${Remote}[] known = watchedRemotes;
        if (pe >= 0 && pe < known.length) {
            ${Remote} remote = known[pe];
            if (remote != null) {
                return remote;
            }
        }
        return checkedOn(pe);
    }

    /** {@return the copy of a team's member} C: {@code shmem_team_translate_pe}, then {@code pe}. */
    public ${Remote} on(Team team, int pe) {
        return on(team.state.worldPe("on", pe));
    }

    /** {@return the copy of a member of a context's team} C: the {@code shmem_ctx_} forms. */
    public ${Remote} on(Context context, int pe) {
        int target = context.worldPe("on", pe);
        return ThisPe.OBSERVED ? inContext(context, target) : on(target);
    }

    /** {@return the copy of the PE that a {@link GlobalPointer} names, from the element that it names on} */
    public ${Remote} at(long pointer) {
        long index = indexOfPointer("at", pointer);
        int pe = GlobalPointer.pe(pointer);
        return new ${Remote}(region.on(pe, index), pe);
    }

    /**
     * Gets element {@code indices[i]} of PE {@code pes[i]} into {@code dest[i]}, for each {@code i} below {@code
     * count}, in order. The cache misses overlap. C: a loop of {@code shmem_g}.
     */
    public void gather(int[] pes, long[] indices, ${t}[] dest, int count) {
<@batch "gather" "Operation.GATHER" "dest">
            for (int i = 0; i < count; i++) {
                int pe = pes[i];
                Peer.get${T}Into(pe, offsetOf("gather", pe, indices[i]), dest, i);
            }
            Peer.awaitResults();
</@batch>
    }

    /**
     * Puts {@code source[i]} into element {@code indices[i]} of PE {@code pes[i]}, for each {@code i} below {@code
     * count}, in order. The cache misses overlap. C: a loop of {@code shmem_p}.
     */
    public void scatter(int[] pes, long[] indices, ${t}[] source, int count) {
<@batch "scatter" "Operation.SCATTER" "source">
            for (int i = 0; i < count; i++) {
                int pe = pes[i];
                Peer.put${T}(pe, offsetOf("scatter", pe, indices[i]), source[i]);
            }
</@batch>
    }
<#if type.atomic>

    /**
     * Combines {@code values[i]} atomically into element {@code indices[i]} of PE {@code pes[i]}, for each {@code i}
     * below {@code count}. At random indices this is faster than single atomics, whose cache misses cannot overlap.
     * The operator is one of {@code SUM}, {@code MIN} and {@code MAX}.
<#if type.integral>
     * It can also be {@code AND}, {@code OR} or {@code XOR}.
</#if>
     * C: a loop of {@code shmem_atomic_add} or a relative.
     */
    public void atomicUpdate(Op op, int[] pes, long[] indices, ${t}[] values, int count) {
<@batch "atomicUpdate" "Operation.ATOMIC_UPDATE" "values", ['region.element.checkAtomic("atomicUpdate", op)']>
            for (int from = 0, to; from < count; from = to) {
                to = from + Math.min(BATCH, count - from);
                fetchLines(pes, indices, from, to);
                update(op, pes, indices, values, from, to);
            }
</@batch>
    }

    private void fetchLines(int[] pes, long[] indices, int from, int to) {
        ${t} sum = 0;
        for (int i = from; i < to; i++) {
            int pe = pes[i];
            sum += Peer.prefetch${T}(pe, offsetOf("atomicUpdate", pe, indices[i]));
        }
        if (sum == ${type.box}.MAX_VALUE) {
            fetched = sum;
        }
    }

    /** Reads its fields first: the JIT would read them again after each atomic, and the next would wait for that. */
    private void update(Op op, int[] pes, long[] indices, ${t}[] values, int from, int to) {
        long first = region.first - ThisPe.NUMBER * (ThisPe.HEAP_STRIDE >> SHIFT);
        long limit = region.length & region.allocation.liveMask();
        for (int i = from; i < to; i++) {
            int pe = pes[i];
            long index = indices[i];
            Checks.pe("atomicUpdate", pe, ThisPe.PES);
            if (index < 0 || index >= limit) {
                throw region.refuse("atomicUpdate", index);
            }
            ${T}Arithmetic.update(op, pe, (first + pe * (ThisPe.HEAP_STRIDE >> SHIFT) + index) << SHIFT, values[i]);
        }
    }
</#if>
<#if type.waits>

    /**
     * Waits until an element of this PE's copy compares with a value as asked. The caller then sees what the writer
     * fenced before it. C: {@code shmem_wait_until}, {@code shmem_signal_wait_until}.
     *
     * @return the element's value that satisfied the wait
     * @throws DeadlockException if no thread of any PE can write it any more
     */
    public ${t} waitUntil(long index, Cmp cmp, ${t} value) {
        return <#if t != "long">(${t}) </#if>ElementWait.until(region, index, SHIFT, cmp, value);
    }

    /**
     * As {@link #waitUntil(long, Cmp, ${t})}, for a limited time. C: a loop of {@code shmem_test}.
     *
     * @return false if the time ran out
     */
    public boolean waitUntil(long index, Cmp cmp, ${t} value, Duration timeout) {
        return ElementWait.until(region, index, cmp, value, timeout);
    }

    /** {@return whether an element of this PE's copy compares with a value as asked} C: {@code shmem_test}. */
    public boolean test(long index, Cmp cmp, ${t} value) {
        return ElementWait.test(region, index, SHIFT, cmp, value);
    }

    /** {@return a wait set that compares every element with one value} C: {@code shmem_wait_until_all}. */
    public WaitSet watch(Cmp cmp, ${t} value) {
        return new WaitSet(SetWait.of(region, cmp, value));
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
        return new WaitSet(SetWait.of(region, cmp, copy));
    }
</#if>

    /** The offset of a batch's element. It is checked again, since another thread may change the caller's arrays. */
    private long offsetOf(String call, int pe, long index) {
        return region.checkIndexOn(call, pe, index, SHIFT) << SHIFT;
    }

    /** A handle of its own, since only an observer cares which context a call is in. */
    private ${Remote} inContext(Context context, int pe) {
        ${Remote} remote = new ${Remote}(on(pe).region, pe);
        remote.context = context.number;
        return remote;
    }

    private ${Remote} checkedOn(int pe) {
        region.checkTarget("on", pe);
        @Nullable ${Remote}[] known = remotes;
        if (known.length == 0) {
            known = newRemotes();
        }
        ${Remote} remote = known[pe];
        if (remote == null) {
            remote = new ${Remote}(region.on(pe, 0), pe);
            if (whole) {
                remote.watch();
            }
            known[pe] = remote;
        }
        return remote;
    }

    /** A slice is not watched, since its allocation would keep it until its own end. */
    private @Nullable ${Remote}[] newRemotes() {
        @Nullable ${Remote}[] known = new ${Remote}[ThisPe.PES];
        remotes = known;
        if (whole) {
            watchedRemotes = known;
            region.allocation.onDeath(new Runnable() { // No lambda, which would be linked during a job's first put.
                @Override
                public void run() {
                    watchedRemotes = NO_REMOTES;
                }
            });
        }
        return known;
    }
}
</#list>
