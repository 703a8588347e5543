<#include "/@atomics/types.ftl">
<@pp.dropOutputFile/>
<#list types as type>
<#assign t = type.t, T = type.T, Access = "${type.T}Access">
<@file "org.jshmem.internal.domain" "${T}SlabCopier" "SlabCopier"/>

import org.jshmem.atomics.${Access};

/** The loops of an exchange of {@code ${t}} blocks. */
final class ${T}SlabCopier extends SlabCopier {
    static final SlabCopier INSTANCE = new ${T}SlabCopier();

    private ${T}SlabCopier() {}
<#list ["pack", "unpack"] as verb>

    @Override
    void ${verb}(Slab slab, Object block, int first, long offset) {
        ${t}[] array = (${t}[]) block;
        int length = slab.rowLength;
        int stride = slab.rowStride;
        long next = offset;
        if (length > SHORT_ROW) {
            for (int row = 0; row < slab.rows; row++, next += (long) length << ${Access}.SHIFT) {
                ${Access}.${(verb == "pack")?then("write(array, first + row * stride, next", "read(next, array, first + row * stride")}, length);
            }
            return;
        }
        for (int i = 0; i < length; i++) {
            for (int row = 0; row < slab.rows; row++, next += 1 << ${Access}.SHIFT) {
<#if verb == "pack">
                ${Access}.setPlain(next, array[first + i + row * stride]);
<#else>
                array[first + i + row * stride] = ${Access}.getPlain(next);
</#if>
            }
        }
    }
</#list>

    @Override
    void wrap(Slab slab, Object block, int low, int high, int distance) {
        ${t}[] array = (${t}[]) block;
        int length = slab.rowLength;
        int stride = slab.rowStride;
        if (length > SHORT_ROW) {
            for (int row = 0, at = 0; row < slab.rows; row++, at += stride) {
                System.arraycopy(array, low + at, array, low + at + distance, length);
                System.arraycopy(array, high + at, array, high + at - distance, length);
            }
            return;
        }
        for (int i = 0; i < length; i++) {
            for (int row = 0, at = i; row < slab.rows; row++, at += stride) {
                array[low + at + distance] = array[low + at];
                array[high + at - distance] = array[high + at];
            }
        }
    }
}
</#list>
