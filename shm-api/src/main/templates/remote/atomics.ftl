<#-- The atomics of Remote.java.ftl. -->

    /**
     * Reads an element atomically, as a coarray's {@code atomic_ref} does.
     * C: {@code shmem_atomic_fetch}.
     *
     * @return the element's value before the call
     */
    public ${t} atomicFetch(long index) {
        long offset = checkElement("atomicFetch", index) << SHIFT;
        if (ThisPe.OBSERVED) {
            observe("atomicFetch", Operation.ATOMIC_FETCH, index);
        }
        boolean notified = Listeners.before(Operation.ATOMIC_FETCH, pe, BYTES);
        ${t} old = isFar()
                ? ${Access}.fetchFar(pe, Action.FETCH, offset, 0, 0)
                : ${Access}.fetch(offset);
        if (ThisPe.OBSERVED) {
            observeFetched(offset);
        }
        Listeners.after(notified, Operation.ATOMIC_FETCH, pe, BYTES);
        return old;
    }

    /** As {@link #atomicFetch}, with the result in {@code fetch[fetchIndex]}. C: {@code shmem_atomic_fetch_nbi}. */
    public void atomicFetchNbi(long index, ${t}[] fetch, int fetchIndex) {
        checkFetch("atomicFetchNbi", index, fetch, fetchIndex);
        if (isFar()) {
            fetchLater(Operation.ATOMIC_FETCH, Action.FETCH, index, 0, 0, fetch, fetchIndex);
        } else {
            fetch[fetchIndex] = atomicFetch(index);
        }
    }

    /**
     * Sets an element atomically, as a coarray's {@code atomic_define} does.
     * C: {@code shmem_atomic_set}.
     */
    public void atomicSet(long index, ${t} value) {
        long offset = checkElement("atomicSet", index) << SHIFT;
        if (ThisPe.OBSERVED) {
            observe("atomicSet", Operation.ATOMIC_SET, index);
        }
        boolean notified = Listeners.before(Operation.ATOMIC_SET, pe, BYTES);
        if (isFar()) {
            ${Access}.updateFar(pe, Action.SWAP, offset, value);
        } else {
            ${Access}.set(offset, value);
        }
        Listeners.after(notified, Operation.ATOMIC_SET, pe, BYTES);
    }

    /**
     * Sets an element atomically.
     * C: {@code shmem_atomic_swap}.
     *
     * @return the element's value before the call
     */
    public ${t} atomicSwap(long index, ${t} value) {
        long offset = checkElement("atomicSwap", index) << SHIFT;
        if (ThisPe.OBSERVED) {
            observe("atomicSwap", Operation.ATOMIC_SWAP, index);
        }
        boolean notified = Listeners.before(Operation.ATOMIC_SWAP, pe, BYTES);
        ${t} old = isFar()
                ? ${Access}.fetchFar(pe, Action.SWAP, offset, value, 0)
                : ${Access}.swap(offset, value);
        if (ThisPe.OBSERVED) {
            observeFetched(offset);
        }
        Listeners.after(notified, Operation.ATOMIC_SWAP, pe, BYTES);
        return old;
    }

    /** As {@link #atomicSwap}, with the result in {@code fetch[fetchIndex]}. C: {@code shmem_atomic_swap_nbi}. */
    public void atomicSwapNbi(long index, ${t} value, ${t}[] fetch, int fetchIndex) {
        checkFetch("atomicSwapNbi", index, fetch, fetchIndex);
        if (isFar()) {
            fetchLater(Operation.ATOMIC_SWAP, Action.SWAP, index, value, 0, fetch, fetchIndex);
        } else {
            fetch[fetchIndex] = atomicSwap(index, value);
        }
    }

    /**
     * Sets an element atomically, if it has the expected bits.
     * C: {@code shmem_atomic_compare_swap}.
     *
     * @return the element's value before the call
     */
    public ${t} atomicCompareSwap(long index, ${t} expected, ${t} value) {
        long offset = checkElement("atomicCompareSwap", index) << SHIFT;
        if (ThisPe.OBSERVED) {
            observe("atomicCompareSwap", Operation.ATOMIC_COMPARE_SWAP, index);
        }
        boolean notified = Listeners.before(Operation.ATOMIC_COMPARE_SWAP, pe, BYTES);
        ${t} old = isFar()
                ? ${Access}.fetchFar(pe, Action.COMPARE_SWAP, offset, value, expected)
                : ${Access}.compareSwap(offset, expected, value);
        if (ThisPe.OBSERVED) {
            observeFetched(offset);
        }
        Listeners.after(notified, Operation.ATOMIC_COMPARE_SWAP, pe, BYTES);
        return old;
    }

    /**
     * As {@link #atomicCompareSwap}, with the result in {@code fetch[fetchIndex]}.
     * C: {@code shmem_atomic_compare_swap_nbi}.
     */
    public void atomicCompareSwapNbi(long index, ${t} expected, ${t} value, ${t}[] fetch, int fetchIndex) {
        checkFetch("atomicCompareSwapNbi", index, fetch, fetchIndex);
        if (isFar()) {
            fetchLater(Operation.ATOMIC_COMPARE_SWAP, Action.COMPARE_SWAP, index, value, expected, fetch, fetchIndex);
        } else {
            fetch[fetchIndex] = atomicCompareSwap(index, expected, value);
        }
    }
<#if type.integral>

    /**
     * Adds 1 to an element atomically.
     * C: {@code shmem_atomic_fetch_inc}.
     *
     * @return the element's value before the call
     */
    public ${t} atomicFetchInc(long index) {
        long offset = checkElement("atomicFetchInc", index) << SHIFT;
        if (ThisPe.OBSERVED) {
            observe("atomicFetchInc", Operation.ATOMIC_FETCH_INC, index);
        }
        boolean notified = Listeners.before(Operation.ATOMIC_FETCH_INC, pe, BYTES);
        ${t} old = isFar()
                ? ${Access}.fetchFar(pe, Action.ADD, offset, 1, 0)
                : ${Access}.fetchAdd(offset, 1);
        if (ThisPe.OBSERVED) {
            observeFetched(offset);
        }
        Listeners.after(notified, Operation.ATOMIC_FETCH_INC, pe, BYTES);
        return old;
    }

    /**
     * As {@link #atomicFetchInc}, with the result in {@code fetch[fetchIndex]}. C: {@code shmem_atomic_fetch_inc_nbi}.
     */
    public void atomicFetchIncNbi(long index, ${t}[] fetch, int fetchIndex) {
        checkFetch("atomicFetchIncNbi", index, fetch, fetchIndex);
        if (isFar()) {
            fetchLater(Operation.ATOMIC_FETCH_INC, Action.ADD, index, 1, 0, fetch, fetchIndex);
        } else {
            fetch[fetchIndex] = atomicFetchInc(index);
        }
    }

    /**
     * Adds 1 to an element atomically.
     * C: {@code shmem_atomic_inc}.
     */
    public void atomicInc(long index) {
        long offset = checkElement("atomicInc", index) << SHIFT;
        if (ThisPe.OBSERVED) {
            observe("atomicInc", Operation.ATOMIC_INC, index);
        }
        boolean notified = Listeners.before(Operation.ATOMIC_INC, pe, BYTES);
        if (isFar()) {
            ${Access}.updateFar(pe, Action.ADD, offset, 1);
        } else {
            ${Access}.fetchAdd(offset, 1);
        }
        Listeners.after(notified, Operation.ATOMIC_INC, pe, BYTES);
    }
</#if>
<#assign updates = {
  "Add": "Adds to an element atomically.",
  "Min": "Lowers an element to a value atomically, as {@link Math#min} does.",
  "Max": "Raises an element to a value atomically, as {@link Math#max} does."}>
<#if type.integral>
<#assign updates += {
  "And": "Ands bits into an element atomically.",
  "Or": "Ors bits into an element atomically.",
  "Xor": "Xors bits into an element atomically."}>
</#if>
<#function inC routine>
  <#return routine?matches(".*(min|max).*")?then("C has no such atomic", "C: {@code shmem_atomic_${routine}}")>
</#function>
<#list updates as Name, does>
<#assign name = Name?lower_case, NAME = Name?upper_case>

    /**
     * ${does}
     * ${inC("fetch_${name}")}.
     *
     * @return the element's value before the call
     */
    public ${t} atomicFetch${Name}(long index, ${t} value) {
        long offset = checkElement("atomicFetch${Name}", index) << SHIFT;
        if (ThisPe.OBSERVED) {
            observe("atomicFetch${Name}", Operation.ATOMIC_FETCH_${NAME}, index);
        }
        boolean notified = Listeners.before(Operation.ATOMIC_FETCH_${NAME}, pe, BYTES);
        ${t} old = isFar()
                ? ${Access}.fetchFar(pe, Action.${NAME}, offset, value, 0)
                : ${Access}.fetch${Name}(offset, value);
        if (ThisPe.OBSERVED) {
            observeFetched(offset);
        }
        Listeners.after(notified, Operation.ATOMIC_FETCH_${NAME}, pe, BYTES);
        return old;
    }

    /** As {@link #atomicFetch${Name}}, with the result in {@code fetch[fetchIndex]}. ${inC("fetch_${name}_nbi")}. */
    public void atomicFetch${Name}Nbi(long index, ${t} value, ${t}[] fetch, int fetchIndex) {
        checkFetch("atomicFetch${Name}Nbi", index, fetch, fetchIndex);
        if (isFar()) {
            fetchLater(Operation.ATOMIC_FETCH_${NAME}, Action.${NAME}, index, value, 0, fetch, fetchIndex);
        } else {
            fetch[fetchIndex] = atomicFetch${Name}(index, value);
        }
    }

    /**
     * ${does}
     * ${inC(name)}.
     */
    public void atomic${Name}(long index, ${t} value) {
        long offset = checkElement("atomic${Name}", index) << SHIFT;
        if (ThisPe.OBSERVED) {
            observe("atomic${Name}", Operation.ATOMIC_${NAME}, index);
        }
        boolean notified = Listeners.before(Operation.ATOMIC_${NAME}, pe, BYTES);
        if (isFar()) {
            ${Access}.updateFar(pe, Action.${NAME}, offset, value);
        } else {
            ${Access}.fetch${Name}(offset, value);
        }
        Listeners.after(notified, Operation.ATOMIC_${NAME}, pe, BYTES);
    }
</#list>

    /**
     * Combines values into a range, atomically for each element. The operator is one of {@code SUM}, {@code MIN} and
     * {@code MAX}.
<#if type.integral>
     * It can also be {@code AND}, {@code OR} or {@code XOR}.
</#if>
     * C: a loop of {@code shmem_atomic_add} or a relative.
     */
    public void atomicUpdate(Op op, long index, ${t}[] values, int from, int count) {
        long offset = checkTransfer("atomicUpdate", index, values, from, count);
        region.element.checkAtomic("atomicUpdate", op);
        if (ThisPe.OBSERVED) {
            observe("atomicUpdate", Operation.ATOMIC_UPDATE, index, values, from, count);
        }
        boolean notified = Listeners.before(Operation.ATOMIC_UPDATE, pe, count * BYTES);
        for (int i = 0; i < count; i++) {
            ${type.T}Arithmetic.update(op, pe, offset + i * BYTES, values[from + i]);
        }
        Listeners.after(notified, Operation.ATOMIC_UPDATE, pe, count * BYTES);
    }

    /** Checks both sides of a fetch into a Java array, before the atomic changes anything. */
    private void checkFetch(String call, long index, ${t}[] fetch, int fetchIndex) {
        checkElement(call, index);
        Checks.range(call, "fetch", fetchIndex, 1, fetch.length);
        if (ThisPe.OBSERVED) {
            Observers.OBSERVER.fetchingInto(call, fetch, fetchIndex);
        }
    }

    private void fetchLater(
            Operation operation, Action action, long index, ${t} value, ${t} expected, ${t}[] fetch, int fetchIndex) {
        boolean notified = Listeners.before(operation, pe, BYTES);
        ${Access}.fetchFar(pe, action, (region.first + index) << SHIFT, value, expected, fetch, fetchIndex);
        Listeners.after(notified, operation, pe, BYTES);
    }
