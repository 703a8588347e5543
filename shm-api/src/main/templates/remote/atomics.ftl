<#-- The atomics of Remote.java.ftl. -->
<#list atomicsOf(type) as a>
<#assign parameters = a.operands?map(value -> ", ${t} ${value}")?join("")>

    /**
     * ${a.summary}
     * ${a.c?has_content?then("C: {@code ${a.c}}", "C has no such atomic")}.
     *
     * @param index the element's index in this copy
<#if a.fetches>
     * @return the element's value before the call
</#if>
     */
    public ${a.fetches?then(t, "void")} ${a.call}(long index${parameters}) {
<@frame check=['long offset = checkElement("${a.call}", index) << SHIFT']
        observe='observe("${a.call}", ${a.operation}, index)' operation=a.operation>
<#if a.fetches>
            ${t} old = Peer.${a.peer}${T}(pe, offset${a.arguments});
            observeFetched(offset);
            return old;
<#else>
            Peer.${a.peer}${T}(pe, offset${a.arguments});
</#if>
</@frame>
    }
<#if a.fetches>

    /**
     * As {@link #${a.call}}, with the result in {@code fetch[fetchIndex]}.
     * ${a.c?has_content?then("C: {@code ${a.c}_nbi}", "C has no such atomic")}.
     */
    public void ${a.call}Nbi(long index${parameters}, ${t}[] fetch, int fetchIndex) {
<@frame check=['long offset = checkElement("${a.call}Nbi", index) << SHIFT',
               'Checks.range("${a.call}Nbi", "fetch", fetchIndex, 1, fetch.length)']
        observe='observeFetchInto("${a.call}Nbi", ${a.operation}, index, fetch, fetchIndex)' operation=a.operation>
            Peer.${a.peer}${T}Into(pe, offset${a.arguments}, fetch, fetchIndex);
            Peer.leaveResultsToQuiet(pe);
            observeFetched(offset);
</@frame>
    }
</#if>
</#list>

    /**
     * Combines values into a range, atomically for each element. The operator is one of {@code SUM}, {@code MIN} and
     * {@code MAX}.
<#if type.integral>
     * It can also be {@code AND}, {@code OR} or {@code XOR}.
</#if>
     * C: a loop of {@code shmem_atomic_add} or a relative.
     *
     * @param index the first element of the range, in this copy
     * @param from the index in {@code values} of the first value
     * @param count the number of elements
     */
    public void atomicUpdate(Op op, long index, ${t}[] values, int from, int count) {
<@frame check=['long offset = checkTransfer("atomicUpdate", index, values.length, from, count)',
               'region.element.checkAtomic("atomicUpdate", op)']
        observe='observe("atomicUpdate", Operation.ATOMIC_UPDATE, index, values, from, count)'
        operation="Operation.ATOMIC_UPDATE" bytes="count * BYTES">
            for (int i = 0; i < count; i++) {
                ${T}Arithmetic.update(op, pe, offset + i * BYTES, values[from + i]);
            }
</@frame>
    }
