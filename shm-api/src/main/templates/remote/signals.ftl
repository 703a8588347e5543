<#-- The calls of Remote.java.ftl that put, and then tell their target. -->
<#list {"putSignal": "shmem_put_signal", "putSignalNbi": "shmem_put_signal_nbi"} as call, c>

    /**
     * Puts one value, and then updates a signal on the same PE.
     * Whoever sees the update sees the data. C: {@code ${c}}.
     */
    public void ${call}(long index, ${t} value, LongArray signals, long signalIndex, SignalOp op, long signalValue) {
        long offset = checkElement("${call}", index) << SHIFT;
        long signal = checkSignal("${call}", offset, BYTES, signals, signalIndex, op);
        if (ThisPe.OBSERVED) {
            observeSignal("${call}", index, null, signals, signal);
        }
        boolean notified = Listeners.before(Operation.PUT_SIGNAL, pe, BYTES);
        putAt(offset, value);
        signal(signal, op, signalValue);
<#if call == "putSignal">
        Fences.flush();
</#if>
        Listeners.after(notified, Operation.PUT_SIGNAL, pe, BYTES);
    }

    /**
     * Puts a part of a Java array, and then updates a signal on the same PE.
     * Whoever sees the update sees the data. C: {@code ${c}}.
     */
    public void ${call}(long index, ${t}[] buffer, int from, int count,
            LongArray signals, long signalIndex, SignalOp op, long signalValue) {
        long offset = checkTransfer("${call}", index, buffer, from, count);
        long signal = checkSignal("${call}", offset, count * BYTES, signals, signalIndex, op);
        if (ThisPe.OBSERVED) {
            observeSignal("${call}", index, Span.of(buffer, from, count), signals, signal);
        }
        boolean notified = Listeners.before(Operation.PUT_SIGNAL, pe, count * BYTES);
        putAt(offset, buffer, from, count);
        signal(signal, op, signalValue);
<#if call == "putSignal">
        Fences.flush();
</#if>
        Listeners.after(notified, Operation.PUT_SIGNAL, pe, count * BYTES);
    }

    /**
     * Puts a part of a symmetric array, and then updates a signal on the same PE.
     * Whoever sees the update sees the data. C: {@code ${c}}.
     */
    public void ${call}(long index, ${Array} buffer, long from, long count,
            LongArray signals, long signalIndex, SignalOp op, long signalValue) {
        long offset = checkTransfer("${call}", index, buffer.region, from, count);
        long signal = checkSignal("${call}", offset, count * BYTES, signals, signalIndex, op);
        if (ThisPe.OBSERVED) {
            observeSignal("${call}", index, Span.of(buffer.region, from, count), signals, signal);
        }
        boolean notified = Listeners.before(Operation.PUT_SIGNAL, pe, count * BYTES);
        putFromHeap((buffer.region.first + from) << SHIFT, offset, count * BYTES);
        signal(signal, op, signalValue);
<#if call == "putSignal">
        Fences.flush();
</#if>
        Listeners.after(notified, Operation.PUT_SIGNAL, pe, count * BYTES);
    }

    /** Puts a whole Java array, and then updates a signal on the same PE. C: {@code ${c}}. */
    public void ${call}(long index, ${t}[] buffer, LongArray signals, long signalIndex, SignalOp op, long signalValue) {
        ${call}(index, buffer, 0, buffer.length, signals, signalIndex, op, signalValue);
    }

    /** Puts a whole symmetric array, and then updates a signal on the same PE. C: {@code ${c}}. */
    public void ${call}(
            long index, ${Array} buffer, LongArray signals, long signalIndex, SignalOp op, long signalValue) {
        ${call}(index, buffer, 0, buffer.length(), signals, signalIndex, op, signalValue);
    }
</#list>

    /**
     * Puts one value, and then adds its bytes to that PE's counter.
     * Whoever sees the update sees the data. Titanium's signalling store.
     */
    public void store(long index, ${t} value, StoreCounter counter) {
        long offset = checkElement("store", index) << SHIFT;
        counter.bytes.checkLive("store");
        if (ThisPe.OBSERVED) {
            observeStore(index, null, counter);
        }
        boolean notified = Listeners.before(Operation.STORE, pe, BYTES);
        putAt(offset, value);
        counter.bytes.add(pe, BYTES);
        Listeners.after(notified, Operation.STORE, pe, BYTES);
    }

    /**
     * Puts a part of a Java array, and then adds its bytes to that PE's counter.
     * Whoever sees the update sees the data. Titanium's signalling store.
     */
    public void store(long index, ${t}[] buffer, int from, int count, StoreCounter counter) {
        long offset = checkTransfer("store", index, buffer, from, count);
        counter.bytes.checkLive("store");
        if (ThisPe.OBSERVED) {
            observeStore(index, Span.of(buffer, from, count), counter);
        }
        boolean notified = Listeners.before(Operation.STORE, pe, count * BYTES);
        putAt(offset, buffer, from, count);
        counter.bytes.add(pe, count * BYTES);
        Listeners.after(notified, Operation.STORE, pe, count * BYTES);
    }

    /**
     * Puts a part of a symmetric array, and then adds its bytes to that PE's counter.
     * Whoever sees the update sees the data. Titanium's signalling store.
     */
    public void store(long index, ${Array} buffer, long from, long count, StoreCounter counter) {
        long offset = checkTransfer("store", index, buffer.region, from, count);
        counter.bytes.checkLive("store");
        if (ThisPe.OBSERVED) {
            observeStore(index, Span.of(buffer.region, from, count), counter);
        }
        boolean notified = Listeners.before(Operation.STORE, pe, count * BYTES);
        putFromHeap((buffer.region.first + from) << SHIFT, offset, count * BYTES);
        counter.bytes.add(pe, count * BYTES);
        Listeners.after(notified, Operation.STORE, pe, count * BYTES);
    }

    /** Puts a whole Java array, and then adds its bytes to that PE's counter. Titanium's signalling store. */
    public void store(long index, ${t}[] buffer, StoreCounter counter) {
        store(index, buffer, 0, buffer.length, counter);
    }

    /** Puts a whole symmetric array, and then adds its bytes to that PE's counter. Titanium's signalling store. */
    public void store(long index, ${Array} buffer, StoreCounter counter) {
        store(index, buffer, 0, buffer.length(), counter);
    }
