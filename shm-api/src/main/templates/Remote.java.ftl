<#include "/@atomics/types.ftl">
<@pp.dropOutputFile/>
<#list types as type>
<#assign t = type.t, Array = "${type.T}Array", Remote = "Remote${type.T}s", Access = "${type.T}Access">
<@file "org.jshmem" Remote "Remote"/>

import static org.jshmem.atomics.${Access}.SHIFT;

import java.lang.foreign.MemorySegment;
import org.jshmem.atomics.Action;
import org.jshmem.atomics.Far;
import org.jshmem.atomics.Fences;
import org.jshmem.atomics.${Access};
import org.jshmem.heap.ThisPe;
<#if type.atomic>
import org.jshmem.internal.element.${type.T}Arithmetic;
</#if>
import org.jshmem.internal.listener.Listeners;
import org.jshmem.internal.memory.Checks;
import org.jshmem.internal.memory.Region;
import org.jshmem.internal.observer.Observers;
import org.jshmem.internal.observer.Span;

/**
 * One PE's copy of a {@link ${Array}}, from {@link ${Array}#on(int)}. That PE takes no part in these calls.
 *
 * <p>Within a host every call, the {@code Nbi} ones too, does its work before it returns. Between hosts, puts, atomics
 * that return nothing and {@code Nbi} calls may be pending until {@link Shmem#quiet()}. Puts are unordered until that,
 * {@link Shmem#fence} or a barrier. Bulk calls take this copy's index, then the buffer, its index and the count.
 * A {@code ${Array}} as a buffer means the caller's own copy, and must not overlap the remote elements.
 */
public final class ${Remote} extends Remote {
    private static final long BYTES = ${type.box}.BYTES;
    private static final ${t} ZERO = 0;

    ${Remote}(Region region, int pe) {
        super(region, pe);
    }

    /** {@return the world number of the PE whose copy this is} C: {@code pe}. */
    public int pe() {
        return pe;
    }

    /** {@return the number of elements} */
    public long length() {
        return region.length;
    }

    /**
     * {@return this copy as a segment} That does not notice {@code free}. C: {@code shmem_ptr}.
     *
     * @throws UnsupportedOperationException if the PE is on another host
     */
    public MemorySegment segment() {
        if (ThisPe.OBSERVED) {
            Observers.OBSERVER.exposed();
        }
        return nearSegment();
    }

    /** {@return a {@link GlobalPointer} to an element} Titanium has these; C does not. */
    public long pointer(long index) {
        return GlobalPointer.of(pe, checkElement("pointer", index) << SHIFT);
    }

    /** {@return an element} The load is never torn or hoisted out of a loop. C: {@code shmem_g}. */
    public ${t} get(long index) {
        long offset = checkElement("get", index) << SHIFT;
        if (ThisPe.OBSERVED) {
            observe("get", Operation.GET, index);
        }
        boolean notified = Listeners.before(Operation.GET, pe, BYTES);
        ${t} value = isFar() ? ${Access}.fetchFar(pe, Action.FETCH, offset, ZERO, ZERO) : ${Access}.get(offset);
        Listeners.after(notified, Operation.GET, pe, BYTES);
        return value;
    }

    /** Sets an element. The store is never torn or dropped. C: {@code shmem_p}. */
    public void put(long index, ${t} value) {
        long offset = checkElement("put", index) << SHIFT;
        if (ThisPe.OBSERVED) {
            observe("put", Operation.PUT, index);
        }
        boolean notified = Listeners.before(Operation.PUT, pe, BYTES);
        putAt(offset, value);
        Listeners.after(notified, Operation.PUT, pe, BYTES);
    }
<#include "remote/bulk.ftl">
<#include "remote/signals.ftl">
<#if type.atomic>
<#include "remote/atomics.ftl">
</#if>

    private void putAt(long offset, ${t} value) {
        if (isFar()) {
            ${Access}.updateFar(pe, Action.PUT, offset, value);
        } else {
            ${Access}.put(offset, value);
        }
    }

    private void putAt(long offset, ${t}[] buffer, int from, int count) {
        if (isFar()) {
            Far.TRANSPORT.put(pe, offset, MemorySegment.ofArray(buffer), from * BYTES, count * BYTES);
        } else {
            ${Access}.write(buffer, from, offset, count);
        }
    }

    /** Checks a transfer with a Java array, and returns the remote offset. */
    private long checkTransfer(String call, long index, ${t}[] buffer, int from, int count) {
        long offset = region.checkRange(call, index, count) << SHIFT;
        Checks.buffer(call, from, count, buffer.length);
        return offset;
    }
}
</#list>
