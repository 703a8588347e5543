<#-- The methods of Peer.java.ftl for one element type. -->
<#assign t = type.t, T = type.T, Access = "${type.T}Access">
<#assign narrow = (type.shift == 3)?then("", "(${type.word}) ")>
<#-- A call that gives an element's old value, in two forms: one returns the value, and one fills a Java array.
     Here and below, near is the start of the Java call for a PE on this host. -->
<#macro fetching name action parameters=[] near=name + "(ALL, ">
<#local declared = parameters?map(p -> ", ${t} ${p}")?join(""), passed = parameters?map(p -> ", ${p}")?join("")>
<#local bits = ["value", "expected"]?map(p -> parameters?seq_contains(p)?then("${Access}.toBits(${p})", "0"))?join(", ")>

    public static ${t} ${name}${T}(int pe, long offset${declared}) {
        return isFar(pe) ? fetchFar${T}(pe, Action.${action}, offset, ${bits}) : ${Access}.${near}offset${passed});
    }

    public static void ${name}${T}Into(int pe, long offset${declared}, ${t}[] array, int index) {
        if (isFar(pe)) {
            Far.TRANSPORT.fetchInto(pe, ${Access}.INSTANCE, Action.${action}, offset, ${bits},
                    MemorySegment.ofArray(array), (long) index << ${Access}.SHIFT);
        } else {
            array[index] = ${Access}.${near}offset${passed});
        }
    }
</#macro>
<#-- A call that writes an element and gives nothing. -->
<#macro writing name action near>

    public static void ${name}${T}(int pe, long offset, ${t} value) {
        if (isFar(pe)) {
            Far.TRANSPORT.update(pe, ${Access}.INSTANCE, Action.${action}, offset, ${Access}.toBits(value));
        } else {
            ${Access}.${near}offset, value);
        }
    }
</#macro>
<@fetching "get" "FETCH", [] "getOpaque("/>
<@writing "put" "PUT" "putOpaque("/>
<#if type.atomic>
<@fetching "fetch" "FETCH"/>
<@writing "set" "SWAP" "set(ALL, "/>
<@fetching "swap" "SWAP", ["value"]/>
<@fetching "compareSwap" "COMPARE_SWAP", ["expected", "value"]/>
<#list updatesOf(type) as Name>
<@fetching "fetch${Name}" Name?upper_case, ["value"]/>
<@writing Name?lower_case Name?upper_case "fetch${Name}(ALL, "/>
</#list>

    /**
     * Brings a near element's cache line in. Java has no prefetch, but a load that nothing waits for does as well. The
     * caller keeps the meaningless result alive, or the JIT drops the load.
     */
    public static ${t} prefetch${T}(int pe, long offset) {
        // Without a branch, which random targets would mispredict: for a far PE it loads the file's first word.
        return ${Access}.getPlain(isFar(pe) ? 0 : offset);
    }
</#if>
<#list {"put": "write", "get": "read"} as verb, near>

    public static void ${verb}(int pe, long offset, ${t}[] array, int from, int count) {
        if (isFar(pe)) {
            Far.TRANSPORT.${verb}(pe, offset,
                    MemorySegment.ofArray(array), (long) from << ${Access}.SHIFT, (long) count << ${Access}.SHIFT);
        } else {
            ${Access}.${near}(${(verb == "put")?then("array, from, offset", "offset, array, from")}, count);
        }
    }

    public static void ${verb}Blocks(
            int pe, long offset, long stride, ${t}[] array, int from, int arrayStride, int blockLength, int blocks) {
        if (isFar(pe)) {
            ${verb}FarBlocks(pe, ${Access}.INSTANCE, offset, stride,
                    MemorySegment.ofArray(array), (long) from << ${Access}.SHIFT, arrayStride, blockLength, blocks);
        } else {
            ${Access}.${near}Blocks(offset, stride, array, from, arrayStride, blockLength, blocks);
        }
    }
</#list>

    private static ${t} fetchFar${T}(int pe, Action action, long offset, long operand, long expected) {
        return ${Access}.fromBits(${narrow}Far.TRANSPORT.fetch(pe, ${Access}.INSTANCE, action, offset, operand, expected));
    }
