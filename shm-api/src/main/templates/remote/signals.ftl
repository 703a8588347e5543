<#-- The calls of Remote.java.ftl that put, and then tell their target. -->
<#assign signalParameters = "LongArray signals, long signalIndex, SignalOp op, long signalValue">
<#list [
  {"call": "putSignal", "kind": "PUT_SIGNAL", "origin": "C: {@code shmem_put_signal}"},
  {"call": "putSignalNbi", "kind": "PUT_SIGNAL_NBI", "origin": "C: {@code shmem_put_signal_nbi}"},
  {"call": "store", "kind": "STORE", "origin": "Titanium's signalling store"}] as s>
<#assign stores = s.kind == "STORE">
<#assign then = stores?then("adds its bytes to that PE's counter", "updates a signal on the same PE")>
<#assign tail = stores?then("StoreCounter counter", signalParameters)>
<#assign forms = [{
  "what": "one value", "parameters": "${t} value", "bytes": "BYTES", "span": "null",
  "check": 'checkElement("${s.call}", index) << SHIFT', "put": "put${T}(pe, offset, value)"}] + buffers?map(buffer -> {
  "what": "a part of a ${buffer.what}", "parameters": "${buffer.type} buffer, ${buffer.index} from, ${buffer.index} count",
  "bytes": "count * BYTES", "span": "Span.of(${buffer.observed}, from, count)",
  "check": 'checkTransfer("${s.call}", index, ${buffer.checked}, from, count)', "put": "put(pe, offset, ${buffer.range})"})>
<#list forms as form>

    /**
     * Puts ${form.what}, and then ${then}.
     * Whoever sees the update sees the data. ${s.origin}.
     *
     * @param index the first element in this copy
<#if !stores>
     * @param signalIndex the signal's index in that PE's copy of {@code signals}
</#if>
     */
    public void ${s.call}(long index, ${form.parameters},
            ${tail}) {
<@frame check=["long offset = ${form.check}", stores?then(
            'counter.bytes.checkLive("store")',
            'long signal = checkSignal("${s.call}", offset, ${form.bytes}, signals, signalIndex, op)')]
        observe=stores?then(
            "observeStore(index, ${form.span}, counter)",
            "observeSignal(Signalling.${s.kind}, index, ${form.span}, signals, signal)")
        operation=stores?then("Operation.STORE", "Operation.PUT_SIGNAL") bytes=form.bytes>
            Peer.${form.put};
            ${stores?then("counter.bytes.add(pe, ${form.bytes})", "signal(signal, op, signalValue)")};
<#if s.kind == "PUT_SIGNAL">
            Peer.flush();
</#if>
</@frame>
    }
</#list>
<#list buffers as buffer>

    /** Puts a whole ${buffer.what}, and then ${then}. ${s.origin}. */
    public void ${s.call}(long index, ${buffer.type} buffer,
            ${tail}) {
        ${s.call}(index, buffer, 0, ${buffer.length}, ${stores?then("counter", "signals, signalIndex, op, signalValue")});
    }
</#list>
</#list>
