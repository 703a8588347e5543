<#-- The bulk and strided calls of Remote.java.ftl. Gets and puts mirror each other, so each is written once. -->
<#list {"get": "Copies elements to", "put": "Sets elements from"} as verb, does>
<#assign VERB = verb?upper_case>
<#list {"": "", "Nbi": "_nbi"} as nbi, cNbi>
<#assign call = verb + nbi, operation = "Operation." + VERB + cNbi?upper_case>
<#list buffers as buffer>

    /**
     * ${does} a part of a ${buffer.what}. C: {@code shmem_${verb}${cNbi}}.
     *
     * @param index the first element in this copy
     * @param from the first element in the buffer
     * @param count the number of elements
     * @throws IndexOutOfBoundsException if either range does not fit its array
     */
    public void ${call}(long index, ${buffer.type} buffer, ${buffer.index} from, ${buffer.index} count) {
<@frame check=['long offset = checkTransfer("${call}", index, ${buffer.checked}, from, count)']
        observe='observe("${call}", ${operation}, index, ${buffer.observed}, from, count)'
        operation=operation bytes="count * BYTES">
            Peer.${verb}(pe, offset, ${buffer.range});
<@endOfGet verb nbi/>
</@frame>
    }

    /** ${does} a whole ${buffer.what}. C: {@code shmem_${verb}${cNbi}}. */
    public void ${call}(long index, ${buffer.type} buffer) {
        ${call}(index, buffer, 0, ${buffer.length});
    }
</#list>

    /** ${does} a whole segment, which must hold whole elements. C: {@code shmem_${verb}${cNbi}}. */
    public void ${call}(long index, MemorySegment buffer) {
<@frame check=['long offset = checkTransfer("${call}", index, buffer, ${(verb == "get")?c})', "long bytes = buffer.byteSize()"]
        observe='observe("${call}", ${operation}, index, buffer, 0, bytes >> SHIFT)' operation=operation bytes="bytes">
            Peer.${verb}(pe, offset, buffer, 0, bytes);
<@endOfGet verb nbi/>
</@frame>
    }
</#list>
<#list buffers as buffer>
<#assign n = buffer.index>

    /**
     * ${does} a ${buffer.what}, leaving gaps. C: {@code shmem_i${verb}}.
     * Element {@code index + k * stride} pairs with the buffer's {@code from + k * bufferStride}.
     */
    public void ${verb}Strided(long index, long stride, ${buffer.type} buffer, ${n} from, ${n} bufferStride, ${n} count) {
        ${verb}Blocks("${verb}Strided", Operation.${VERB}_STRIDED, index, stride, buffer, from, bufferStride, 1, count);
    }

    /**
     * ${does} a ${buffer.what}, leaving gaps. C: {@code shmem_ib${verb}}.
     * The block at {@code index + k * stride} pairs with the buffer's at {@code from + k * bufferStride}.
     * All numbers count elements.
     */
    public void ${verb}Blocks(
            long index, long stride, ${buffer.type} buffer, ${n} from, ${n} bufferStride, ${n} blockLength, ${n} blocks) {
        ${verb}Blocks("${verb}Blocks", Operation.${VERB}_BLOCKS,
                index, stride, buffer, from, bufferStride, blockLength, blocks);
    }

    private void ${verb}Blocks(String call, Operation operation,
            long index, long stride, ${buffer.type} buffer, ${n} from, ${n} bufferStride, ${n} blockLength, ${n} blocks) {
<@frame check=["long offset = checkBlocks(call, index, stride, ${buffer.checked}, from, bufferStride, blockLength, blocks)"]
        observe="observe(call, operation, index, stride, new Span(${buffer.observed}, from, bufferStride, blockLength, blocks))"
        operation="operation" bytes="BYTES * blockLength * blocks">
            Peer.${verb}Blocks(pe, ${buffer.blocks}, bufferStride, blockLength, blocks);
<@endOfGet verb ""/>
</@frame>
    }
</#list>
</#list>
<#macro endOfGet verb nbi>
<#if verb == "get">
            Peer.${nbi?has_content?then("leaveResultsToQuiet(pe)", "awaitResults()")};
</#if>
</#macro>
