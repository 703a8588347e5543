<#include "/@atomics/types.ftl">
<#include "frame.ftl">
<@pp.dropOutputFile/>
<#list types as type>
<#assign t = type.t, T = type.T, Array = "${type.T}Array", Remote = "Remote${type.T}s", Access = "${type.T}Access">
<#-- The two kinds of buffer: the types of a buffer and of its indices, and the Java that names it to each callee. -->
<#assign buffers = [
  {"what": "Java array", "type": "${t}[]", "index": "int", "length": "buffer.length",
   "checked": "buffer.length", "observed": "buffer", "range": "buffer, from, count",
   "blocks": "offset, stride, buffer, from"},
  {"what": "symmetric array", "type": Array, "index": "long", "length": "buffer.length()",
   "checked": "buffer.region", "observed": "buffer.region",
   "range": "Memory.ALL, (buffer.region.first + from) << SHIFT, count * BYTES",
   "blocks": "${Access}.INSTANCE, offset, stride, (buffer.region.first + from) << SHIFT"}]>
<@file "org.jshmem" Remote "Remote"/>

import static org.jshmem.atomics.${Access}.SHIFT;

import java.lang.foreign.MemorySegment;
import org.jshmem.atomics.${Access};
import org.jshmem.atomics.Peer;
import org.jshmem.heap.Memory;
import org.jshmem.heap.ThisPe;
<#if type.atomic>
import org.jshmem.internal.element.${type.T}Arithmetic;
</#if>
import org.jshmem.internal.listener.Listeners;
<#if type.atomic>
import org.jshmem.internal.memory.Checks;
</#if>
import org.jshmem.internal.memory.Region;
import org.jshmem.internal.observer.Observers;
import org.jshmem.internal.observer.Signalling;
import org.jshmem.internal.observer.Span;

/**
 * One PE's copy of a {@link ${Array}}, from {@link ${Array}#on(int)}. That PE takes no part in these calls.
 *
 * <p>Within a host every call, the {@code Nbi} ones too, does its work before it returns. Between hosts, puts, atomics
 * that return nothing and {@code Nbi} calls may be pending until {@link Shmem#quiet()}. Puts are unordered until that,
 * {@link Shmem#fence} or a barrier. Bulk calls take this copy's index, then the buffer, its index and the count.
 * A {@code ${Array}} as a buffer means the caller's own copy, and must not overlap the remote elements.
 *
 * <p>Indices, counts and strides count elements. A call that is refused changes nothing: it throws
 * {@link IndexOutOfBoundsException} for an element outside either array, and {@link IllegalStateException} once the
 * array has been freed.
 */
public final class ${Remote} extends Remote {
    private static final long BYTES = ${type.box}.BYTES;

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
<@frame check=['long offset = checkElement("get", index) << SHIFT'] observe='observe("get", Operation.GET, index)'
        operation="Operation.GET">
            return Peer.get${T}(pe, offset);
</@frame>
    }

    /** Sets an element. The store is never torn or dropped. C: {@code shmem_p}. */
    public void put(long index, ${t} value) {
<@frame check=['long offset = checkElement("put", index) << SHIFT'] observe='observe("put", Operation.PUT, index)'
        operation="Operation.PUT">
            Peer.put${T}(pe, offset, value);
</@frame>
    }
<#include "remote/bulk.ftl">
<#include "remote/signals.ftl">
<#if type.atomic>
<#include "remote/atomics.ftl">
</#if>
}
</#list>
