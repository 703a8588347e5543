<#include "/@atomics/types.ftl">
<#include "frame.ftl">
<@pp.dropOutputFile/>
<#list types as type>
<#assign t = type.t, T = type.T, Global = "Global${type.T}s", Access = "${type.T}Access">
<@file "org.jshmem" Global "Global"/>

import static org.jshmem.atomics.${Access}.SHIFT;

<#if t == "long">
import java.util.Arrays;
</#if>
import org.jshmem.atomics.Peer;
import org.jshmem.atomics.${Access};
import org.jshmem.heap.ThisPe;
<#if type.atomic>
import org.jshmem.internal.element.${T}Arithmetic;
</#if>
import org.jshmem.internal.element.Element;
import org.jshmem.internal.listener.Listeners;
import org.jshmem.internal.memory.Checks;
import org.jshmem.internal.observer.Span;
import org.jshmem.internal.session.Session;

/**
 * A {@link GlobalArray} of {@code ${t}}, from {@link Shmem#allocGlobal${T}s}.
 *
 * <p>In the caller's own share, {@code get} and {@code set} are plain loads and stores. Elsewhere they are gets and puts
 * of the memory model, so a barrier must lie between one PE's {@code set} and another's {@code get}. Everywhere the JIT
 * may move them as it does a Java array's, so do not poll with them.
 */
public final class ${Global} extends GlobalArray {
    private static final long BYTES = ${type.box}.BYTES;
<#if type.atomic>

    /** As many cache misses as are worth having under way before their atomics run. */
    private static final int BATCH = 256;

    @SuppressWarnings("UnusedVariable") // Keeps the JIT from dropping the loads that fetch a batch's lines.
    private ${t} fetched;
</#if>

    ${Global}(Session session, long length) {
        super(session, Element.${t?upper_case}, length);
    }
<#list ["long", "int"] as indexType>

    /**
     * {@return an element of any share}
     *
     * @param index the element's, in the whole array
     */
    public ${t} get(${indexType} index) {
        if (BY_OWNER && !isOwn(index)) {
            return getFromOwner(index);
        }
        long address = checkedAddress("get", index, SHIFT);
        if (ThisPe.OBSERVED) {
            observeOwn(false, index);
        }
        return ${Access}.getAtAddress(address);
    }

    /**
     * Sets an element of any share.
     *
     * @param index the element's, in the whole array
     */
    public void set(${indexType} index, ${t} value) {
        if (BY_OWNER && !isOwn(index)) {
            putToOwner(index, value);
            return;
        }
        long address = checked${(indexType == "int")?then("Store", "")}Address("set", index, SHIFT);
        if (ThisPe.OBSERVED) {
            observeOwn(true, index);
        }
        ${Access}.setAtAddress(address, value);
    }
</#list>
<#list [{"call": "get", "peer": "get", "buffer": "dest", "does": "Copies a range to"},
        {"call": "set", "peer": "put", "buffer": "source", "does": "Sets a range from"}] as copy>

    /**
     * ${copy.does} a part of a Java array. The range may span shares.
     *
     * @param index the range's first element, in the whole array
     * @param from the first element in {@code ${copy.buffer}}
     * @param count the number of elements
     */
    public void ${copy.call}(long index, ${t}[] ${copy.buffer}, int from, int count) {
        checkRange("${copy.call}", index, count);
        Checks.buffer("${copy.call}", from, count, ${copy.buffer}.length);
        for (int done = 0, part; done < count; done += part) {
            int pe = targetOf(index + done);
            part = BY_OWNER ? (int) Math.min(count - done, shares.start(pe + 1) - index - done) : count;
            ${copy.peer}Part(pe, index + done, ${copy.buffer}, from + done, part);
        }
    }

    private void ${copy.peer}Part(int pe, long index, ${t}[] buffer, int from, int count) {
        if (pe == ThisPe.NUMBER) {
            if (ThisPe.OBSERVED) {
                observeCopy("${copy.call}", Operation.${copy.peer?upper_case}, pe, index, Span.of(buffer, from, count));
            }
            Peer.${copy.peer}(pe, (region.first + index) << SHIFT, buffer, from, count);
            return;
        }
<@frame check=[] operation="Operation.${copy.peer?upper_case}" bytes="count * BYTES"
        observe='observeCopy("${copy.call}", Operation.${copy.peer?upper_case}, pe, index, Span.of(buffer, from, count))'>
            Peer.${copy.peer}(pe, (region.first + index) << SHIFT, buffer, from, count);
<#if copy.call == "get">
            Peer.awaitResults();
</#if>
</@frame>
    }
</#list>

    /** Sets every element of the caller's own share. It is no collective: the whole is filled once all PEs have called. */
    public void fill(${t} value) {
        long offset = region.checkRange("fill", start(), end() - start()) << SHIFT;
        if (ThisPe.OBSERVED) {
            observeFill();
        }
        ${Access}.fill(offset, end() - start(), value);
    }

    /**
     * Sets {@code dest[from + i]} to element {@code indices[i]}, for each {@code i} below {@code count}. Across hosts the
     * whole batch takes one round trip, where each {@code get} takes its own.
     *
     * @param indices of elements, in the whole array. If one is outside it, nothing changes
     * @param from the first element in {@code dest}
     * @param count the number of elements
     */
<#if t == "long">
    @SuppressWarnings("ReferenceEquality")
</#if>
    public void gather(long[] indices, ${t}[] dest, int from, int count) {
<@frame check=['checkBatch("gather", indices, dest.length, from, count)']
        observe='observeBatch("gather", Operation.GATHER, indices, dest, from, count)'
        operation="Operation.GATHER" target="Listeners.NO_PE" bytes="count * BYTES">
            if (notified) {
                profileBatch(Operation.GATHER, indices, count);
            }
<#if t == "long">
            // In one array, results further on would overwrite indices that are still to come.
            long[] wanted = indices == dest && from > 0 ? Arrays.copyOf(indices, count) : indices;
</#if>
            for (int i = 0; i < count; i++) {
                long index = ${(t == "long")?then("wanted", "indices")}[i];
                long offset = checkElement("gather", index) << SHIFT; // Another thread may change the caller's array.
                Peer.get${T}Into(targetOf(index), offset, dest, from + i);
            }
            Peer.awaitResults();
</@frame>
    }
<#if type.atomic>

    /**
     * Combines {@code values[i]} atomically into element {@code indices[i]}, for each {@code i} below {@code count}. At
     * random indices of a large array this is faster than single atomics, whose cache misses cannot overlap.
     *
     * @param op {@code SUM}, {@code MIN} or {@code MAX}<#if type.integral>, or {@code AND}, {@code OR} or {@code XOR}</#if>
     * @param indices of elements, in the whole array. If one is outside it, nothing changes
     * @param count the number of updates
     * @throws IllegalArgumentException for another operator
     */
    public void atomicUpdate(Op op, long[] indices, ${t}[] values, int count) {
<@frame check=['checkBatch("atomicUpdate", indices, values.length, 0, count)', 'region.element.checkAtomic("atomicUpdate", op)']
        observe='observeBatch("atomicUpdate", Operation.ATOMIC_UPDATE, indices, values, 0, count)'
        operation="Operation.ATOMIC_UPDATE" target="Listeners.NO_PE" bytes="count * BYTES">
            if (notified) {
                profileBatch(Operation.ATOMIC_UPDATE, indices, count);
            }
            for (int from = 0, to; from < count; from = to) {
                to = from + Math.min(BATCH, count - from);
                fetchLines(indices, from, to);
                update(op, indices, values, from, to);
            }
</@frame>
    }
<#list atomicsOf(type) as a>

    /**
     * ${a.summary}
     *
     * @param index the element's, in the whole array
<#if a.fetches>
     * @return the element's value before the call
</#if>
     */
    public ${a.fetches?then(t, "void")} ${a.call}(long index${a.operands?map(value -> ", ${t} ${value}")?join("")}) {
<@frame check=['long offset = checkElement("${a.call}", index) << SHIFT', "int pe = targetOf(index)"]
        observe='observe("${a.call}", ${a.operation}, pe, index)' operation=a.operation>
<#if a.fetches>
            ${t} old = Peer.${a.peer}${T}(pe, offset${a.arguments});
            observeFetched(pe, index);
            return old;
<#else>
            Peer.${a.peer}${T}(pe, offset${a.arguments});
</#if>
</@frame>
    }
</#list>

    private void fetchLines(long[] indices, int from, int to) {
        ${t} sum = 0;
        for (int i = from; i < to; i++) {
            long index = indices[i];
            long offset = checkElement("atomicUpdate", index) << SHIFT;
            sum += Peer.prefetch${T}(targetOf(index), offset);
        }
        if (sum == ${type.box}.MAX_VALUE) {
            fetched = sum;
        }
    }

    /** Reads its fields first: the JIT would read them again after each atomic, and the next would wait for that. */
    private void update(Op op, long[] indices, ${t}[] values, int from, int to) {
        long first = region.first;
        long limit = region.length & region.allocation.liveMask();
        for (int i = from; i < to; i++) {
            long index = indices[i];
            if (index < 0 || index >= limit) {
                throw region.refuse("atomicUpdate", index);
            }
            ${T}Arithmetic.update(op, targetOf(index), (first + index) << SHIFT, values[i]);
        }
    }
</#if>

    private ${t} getFromOwner(long index) {
<@frame check=['long offset = checkElement("get", index) << SHIFT', "int pe = shares.owner(index)"]
        observe='observe("get", Operation.GET, pe, index)' operation="Operation.GET">
            return Peer.get${T}(pe, offset);
</@frame>
    }

    private void putToOwner(long index, ${t} value) {
<@frame check=['long offset = checkElement("set", index) << SHIFT', "int pe = shares.owner(index)"]
        observe='observe("set", Operation.PUT, pe, index)' operation="Operation.PUT">
            Peer.put${T}(pe, offset, value);
</@frame>
    }
}
</#list>
