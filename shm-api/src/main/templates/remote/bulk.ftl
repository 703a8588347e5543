<#-- The bulk and strided calls of Remote.java.ftl. Gets and puts mirror each other, so each is written once. -->
<#list {"get": "Copies elements to", "put": "Sets elements from"} as verb, does>
<#assign VERB = verb?upper_case>
<#list {"": "", "Nbi": "_nbi"} as nbi, cNbi>
<#assign call = verb + nbi, CALL = VERB + cNbi?upper_case>

    /** ${does} a part of a Java array. C: {@code shmem_${verb}${cNbi}}. */
    public void ${call}(long index, ${t}[] buffer, int from, int count) {
        long offset = checkTransfer("${call}", index, buffer, from, count);
        if (ThisPe.OBSERVED) {
            observe("${call}", Operation.${CALL}, index, buffer, from, count);
        }
        boolean notified = Listeners.before(Operation.${CALL}, pe, count * BYTES);
<#if verb == "get">
        if (isFar()) {
            moveFar(Operation.${CALL}, Direction.GET,
                    offset, MemorySegment.ofArray(buffer), from * BYTES, count * BYTES);
        } else {
            ${Access}.read(offset, buffer, from, count);
        }
<#else>
        putAt(offset, buffer, from, count);
</#if>
        Listeners.after(notified, Operation.${CALL}, pe, count * BYTES);
    }

    /** ${does} a part of a symmetric array. C: {@code shmem_${verb}${cNbi}}. */
    public void ${call}(long index, ${Array} buffer, long from, long count) {
        move("${call}", Operation.${CALL}, Direction.${VERB}, index, buffer.region, from, count);
    }

    /** ${does} a whole Java array. C: {@code shmem_${verb}${cNbi}}. */
    public void ${call}(long index, ${t}[] buffer) {
        ${call}(index, buffer, 0, buffer.length);
    }

    /** ${does} a whole symmetric array. C: {@code shmem_${verb}${cNbi}}. */
    public void ${call}(long index, ${Array} buffer) {
        ${call}(index, buffer, 0, buffer.length());
    }

    /** ${does} a whole segment, which must hold whole elements. C: {@code shmem_${verb}${cNbi}}. */
    public void ${call}(long index, MemorySegment buffer) {
        move("${call}", Operation.${CALL}, Direction.${VERB}, index, buffer);
    }
</#list>

    /**
     * ${does} a Java array, leaving gaps. C: {@code shmem_i${verb}}.
     * Element {@code index + k * stride} pairs with the buffer's {@code from + k * bufferStride}.
     */
    public void ${verb}Strided(long index, long stride, ${t}[] buffer, int from, int bufferStride, int count) {
        ${verb}Blocks("${verb}Strided", Operation.${VERB}_STRIDED, index, stride, buffer, from, bufferStride, 1, count);
    }

    /**
     * ${does} a symmetric array, leaving gaps. C: {@code shmem_i${verb}}.
     * Element {@code index + k * stride} pairs with the buffer's {@code from + k * bufferStride}.
     */
    public void ${verb}Strided(long index, long stride, ${Array} buffer, long from, long bufferStride, long count) {
        moveBlocks("${verb}Strided", Operation.${VERB}_STRIDED, Direction.${VERB},
                index, stride, buffer.region, from, bufferStride, 1, count);
    }

    /**
     * ${does} a Java array, leaving gaps. C: {@code shmem_ib${verb}}.
     * The block at {@code index + k * stride} pairs with the buffer's at {@code from + k * bufferStride}.
     */
    public void ${verb}Blocks(
            long index, long stride, ${t}[] buffer, int from, int bufferStride, int blockLength, int blocks) {
        ${verb}Blocks("${verb}Blocks", Operation.${VERB}_BLOCKS,
                index, stride, buffer, from, bufferStride, blockLength, blocks);
    }

    /**
     * ${does} a symmetric array, leaving gaps. C: {@code shmem_ib${verb}}.
     * The block at {@code index + k * stride} pairs with the buffer's at {@code from + k * bufferStride}.
     */
    public void ${verb}Blocks(
            long index, long stride, ${Array} buffer, long from, long bufferStride, long blockLength, long blocks) {
        moveBlocks("${verb}Blocks", Operation.${VERB}_BLOCKS, Direction.${VERB},
                index, stride, buffer.region, from, bufferStride, blockLength, blocks);
    }

    private void ${verb}Blocks(String call, Operation operation,
            long index, long stride, ${t}[] buffer, int from, int bufferStride, int blockLength, int blocks) {
        long offset = checkBlocks(call, index, stride, buffer.length, from, bufferStride, blockLength, blocks) << SHIFT;
        if (ThisPe.OBSERVED) {
            observe(call, operation, index, stride, new Span(buffer, from, bufferStride, blockLength, blocks));
        }
        boolean notified = Listeners.before(operation, pe, BYTES * blockLength * blocks);
        if (isFar()) {
            moveBlocksFar(Direction.${VERB},
                    offset >> SHIFT, stride, MemorySegment.ofArray(buffer), from, bufferStride, blockLength, blocks);
        } else {
            ${Access}.${(verb == "get")?then("read", "write")}Blocks(
                    offset, stride, buffer, from, bufferStride, blockLength, blocks);
        }
        Listeners.after(notified, operation, pe, BYTES * blockLength * blocks);
    }
</#list>
