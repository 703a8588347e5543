<#include "types.ftl">
<@pp.dropOutputFile/>
<#list types as type>
<#assign t = type.t, A = "${type.T}Array", R = "Remote${type.T}s", K = "${type.T}Kernel">
<#-- Statements between the two hooks. -->
<#macro told operation bytes>
        boolean told = Hooks.before(${operation}, pe, ${bytes});
<#nested>
        Hooks.after(told, ${operation}, pe, ${bytes});
</#macro>
<#-- The two overloads that take a whole buffer. -->
<#macro wholeBuffers call does c parameters="" arguments="">
<#list [["${t}[]", "Java array"], [A, "symmetric array"]] as buffer>

    /** ${does} a whole ${buffer[1]}. ${c}. */
    public void ${call}(long index, ${buffer[0]} buffer${parameters}) {
        ${call}(index, buffer, 0, buffer.length${arguments});
    }
</#list>
</#macro>
<@file R "Remote"/>

import static org.jshmem.${K}.SHIFT;

import java.lang.foreign.MemorySegment;
import org.jshmem.heap.Memory;

/**
 * One PE's copy of a {@link ${A}}, from {@link ${A}#on(int)}. That PE takes no part in these calls.
 *
 * <p>Every call, the {@code Nbi} ones too, does its work before it returns. Puts are unordered until {@link
 * Shmem#fence}, {@link Shmem#quiet()} or a barrier. Bulk calls take this copy's index, then the buffer, its index and
 * the count; a {@code ${A}} as a buffer means the caller's own copy, and must not overlap the remote elements.
 */
public final class ${R} extends Remote {
    private static final long BYTES = ${type.box}.BYTES;

    ${R}(${A} array, int pe, long from) {
        super(array, pe, from);
    }

    /** {@return the world number of the PE whose copy this is} C: {@code pe}. */
    public int pe() {
        return pe;
    }

    /** {@return the number of elements} */
    public long length() {
        return length;
    }

    /** {@return this copy as a segment} That does not notice {@code free}. C: {@code shmem_ptr}. */
    public MemorySegment segment() {
        return checkedSegment();
    }

    /** {@return a {@link GlobalPointer} to an element} Titanium has these; C does not. */
    public long pointer(long index) {
        return GlobalPointer.of(pe, checkElement("pointer", index) << SHIFT);
    }

    /** {@return an element} The load is never torn or hoisted out of a loop. C: {@code shmem_g}. */
    public ${t} get(long index) {
        long offset = checkElement("get", index) << SHIFT;
<@told "Operation.GET" "BYTES">
        ${t} value = ${K}.get(offset);
</@told>
        return value;
    }

    /** Sets an element. The store is never torn or dropped. C: {@code shmem_p}. */
    public void put(long index, ${t} value) {
        long offset = checkElement("put", index) << SHIFT;
<@told "Operation.PUT" "BYTES">
        ${K}.put(offset, value);
</@told>
    }
<#list [{"verb": "get", "put": "false", "does": "Copies elements to", "copy": "read(offset, buffer, from, count)", "blocks": "readBlocks"},
        {"verb": "put", "put": "true", "does": "Sets elements from", "copy": "write(buffer, from, offset, count)", "blocks": "writeBlocks"}] as way>
<#list ["", "Nbi"] as nbi>
<#assign call = way.verb + nbi, operation = "Operation." + way.verb?upper_case + nbi?has_content?then("_NBI", ""),
         c = "C: {@code shmem_" + way.verb + nbi?has_content?then("_nbi", "") + "}">

    /** ${way.does} a part of a Java array. ${c}. */
    public void ${call}(long index, ${t}[] buffer, int from, int count) {
        long offset = checkTransfer("${call}", index, buffer, from, count);
<@told operation "count * BYTES">
        ${K}.${way.copy};
</@told>
    }

    /** ${way.does} a part of a symmetric array. ${c}. */
    public void ${call}(long index, ${A} buffer, long from, long count) {
        move("${call}", ${operation}, ${way.put}, index, buffer, from, count);
    }
<@wholeBuffers call way.does c/>

    /** ${way.does} a whole segment, which must hold whole elements. ${c}. */
    public void ${call}(long index, MemorySegment buffer) {
        move("${call}", ${operation}, ${way.put}, index, buffer);
    }
</#list>
<#list [{"name": "Strided", "c": "i", "parameters": ["count"], "arguments": "1, count", "bytes": "count * BYTES",
         "doc": "Element {@code index + k * stride} pairs with the buffer's {@code from + k * bufferStride}."},
        {"name": "Blocks", "c": "ib", "parameters": ["blockLength", "blocks"], "arguments": "blockLength, blocks", "bytes": "BYTES * blockLength * blocks",
         "doc": "The block at {@code index + k * stride} pairs with the buffer's at {@code from + k * bufferStride}."}] as shape>
<#assign call = way.verb + shape.name, operation = "Operation.${way.verb?upper_case}_${shape.name?upper_case}">

    /**
     * ${way.does} a Java array, leaving gaps. C: {@code shmem_${shape.c}${way.verb}}.
     * ${shape.doc}
     */
    public void ${call}(
            long index, long stride, ${t}[] buffer, int from, int bufferStride, int ${shape.parameters?join(", int ")}) {
        long first = checkBlocks("${call}", index, stride, buffer.length, from, bufferStride, ${shape.arguments});
<@told operation shape.bytes>
        ${K}.${way.blocks}(first << SHIFT, stride, buffer, from, bufferStride, ${shape.arguments});
</@told>
    }

    /**
     * ${way.does} a symmetric array, leaving gaps. C: {@code shmem_${shape.c}${way.verb}}.
     * ${shape.doc}
     */
    public void ${call}(
            long index, long stride, ${A} buffer, long from, long bufferStride, long ${shape.parameters?join(", long ")}) {
        moveBlocks("${call}", ${operation}, ${way.put}, index, stride, buffer, from, bufferStride, ${shape.arguments});
    }
</#list>
</#list>
<#-- Puts that tell their target, each with one value, a Java array or a symmetric array. -->
<#assign signal = {"operation": "Operation.PUT_SIGNAL", "does": "Puts, and then updates a signal on the same PE, from",
         "parameters": ", LongArray signals, long signalIndex, SignalOp op, long signalValue",
         "arguments": ", signals, signalIndex, op, signalValue",
         "check": "long signal = checkSignal(CALL, offset, bytes, signals, signalIndex, op)",
         "tell": "signal(signal, op, signalValue)"}>
<#list [signal + {"call": "putSignal", "c": "C: {@code shmem_put_signal}"},
        signal + {"call": "putSignalNbi", "c": "C: {@code shmem_put_signal_nbi}"},
        {"call": "store", "operation": "Operation.STORE", "c": "Titanium's signalling store",
         "does": "Puts, and then adds the bytes to that PE's counter, from",
         "parameters": ", StoreCounter counter", "arguments": ", counter",
         "check": "counter.checkLive(CALL)", "tell": "counter.add(pe, bytes)"}] as way>
<#assign quoted = "\"${way.call}\"">
<#list [{"what": "one value", "parameters": "${t} value", "offset": "checkElement(${quoted}, index) << SHIFT", "bytes": "BYTES", "copy": "${K}.put(offset, value)"},
        {"what": "a part of a Java array", "parameters": "${t}[] buffer, int from, int count", "offset": "checkTransfer(${quoted}, index, buffer, from, count)", "bytes": "count * BYTES", "copy": "${K}.write(buffer, from, offset, count)"},
        {"what": "a part of a symmetric array", "parameters": "${A} buffer, long from, long count", "offset": "checkTransfer(${quoted}, index, buffer, from, count)", "bytes": "count * BYTES", "copy": "Memory.copy((buffer.first + from) << SHIFT, offset, bytes)"}] as source>

    /**
     * ${way.does} ${source.what}.
     * Whoever sees the update sees the data. ${way.c}.
     */
    public void ${way.call}(long index, ${source.parameters}${way.parameters}) {
        long offset = ${source.offset};
        long bytes = ${source.bytes};
        ${way.check?replace("CALL", quoted)};
<@told way.operation "bytes">
        ${source.copy};
        ${way.tell};
</@told>
    }
</#list>
<@wholeBuffers way.call way.does way.c way.parameters way.arguments/>
</#list>
<#if type.atomic>
<#assign one = {"parameters": ", ${t} value", "arguments": ", value"}>
<#assign updates = [one + {"name": "Add", "does": "Adds to an element"}]
    + type.integral?then([
        {"name": "Inc", "does": "Adds 1 to an element", "parameters": "", "arguments": ", 1", "kernel": "fetchAdd"},
        one + {"name": "And", "does": "Ands bits into an element"},
        one + {"name": "Or", "does": "Ors bits into an element"},
        one + {"name": "Xor", "does": "Xors bits into an element"}], [])
    + [one + {"name": "Min", "does": "Lowers an element to a value, as {@link Math#min} does,", "c": ""},
       one + {"name": "Max", "does": "Raises an element to a value, as {@link Math#max} does,", "c": ""}]>
<#assign fetching = [
    {"name": "Fetch", "does": "Reads an element, as a coarray's {@code atomic_ref} does,", "parameters": "", "arguments": "", "kernel": "fetch"},
    one + {"name": "Swap", "does": "Sets an element", "kernel": "swap"},
    {"name": "CompareSwap", "does": "Sets an element if it has the expected bits,", "parameters": ", ${t} expected, ${t} value", "arguments": ", expected, value", "kernel": "compareSwap"}]
    + updates?map(update -> {"kernel": "fetch" + update.name} + update + {"name": "Fetch" + update.name})>
<#assign silent = [one + {"name": "Set", "does": "Sets an element, as a coarray's {@code atomic_define} does,", "kernel": "set"}]
    + updates?map(update -> {"kernel": "fetch" + update.name} + update)>
<#function snake name><#return name?replace("([a-z])([A-Z])", "$1_$2", "r")></#function>
<#function routine atomic suffix="">
  <#return atomic.c???then("C has no such atomic", "C: {@code shmem_atomic_${snake(atomic.name)?lower_case}${suffix}}")>
</#function>
<#list fetching as atomic>
<#assign call = "atomic" + atomic.name, operation = "Operation.ATOMIC_" + snake(atomic.name)?upper_case>

    /**
     * ${atomic.does} atomically. ${routine(atomic)}.
     *
     * @return the element's value before the call
     */
    public ${t} ${call}(long index${atomic.parameters}) {
        long offset = checkElement("${call}", index) << SHIFT;
<@told operation "BYTES">
        ${t} old = ${K}.${atomic.kernel}(offset${atomic.arguments});
</@told>
        return old;
    }

    /** As {@link #${call}}, with the result in {@code fetch[fetchIndex]}. ${routine(atomic, "_nbi")}. */
    public void ${call}Nbi(long index${atomic.parameters}, ${t}[] fetch, int fetchIndex) {
        checkElement("${call}Nbi", index);
        Checks.range("${call}Nbi", "fetch", fetchIndex, 1, fetch.length);
        fetch[fetchIndex] = ${call}(index${atomic.parameters?has_content?then(atomic.arguments, "")});
    }
</#list>
<#list silent as atomic>

    /** ${atomic.does} atomically. ${routine(atomic)}. */
    public void atomic${atomic.name}(long index${atomic.parameters}) {
        long offset = checkElement("atomic${atomic.name}", index) << SHIFT;
<@told "Operation.ATOMIC_${atomic.name?upper_case}" "BYTES">
        ${K}.${atomic.kernel}(offset${atomic.arguments});
</@told>
    }
</#list>

    /**
     * Combines values into a range, atomically for each element. The operator is one of {@code SUM}, {@code MIN},
     * {@code MAX}<#if type.integral>, {@code AND}, {@code OR}, {@code XOR}</#if>. C: a loop of {@code shmem_atomic_add} or a relative.
     */
    public void atomicUpdate(Op op, long index, ${t}[] values, int from, int count) {
        long offset = checkTransfer("atomicUpdate", index, values, from, count);
        element.checkAtomic("atomicUpdate", op);
<@told "Operation.ATOMIC_UPDATE" "count * BYTES">
        for (int i = 0; i < count; i++) {
            ${K}.update(op, offset + i * BYTES, values[from + i]);
        }
</@told>
    }
</#if>

    /** Checks a transfer with a Java array, and returns the remote offset. */
    private long checkTransfer(String call, long index, ${t}[] buffer, int from, int count) {
        long offset = checkRange(call, index, count) << SHIFT;
        Checks.buffer(call, from, count, buffer.length);
        return offset;
    }
}
</#list>
