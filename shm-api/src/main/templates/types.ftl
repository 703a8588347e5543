<#-- The element types. `word` is the integer type of the same width, through which a floating one is accessed. -->
<#assign types = [
  {"t": "byte",   "T": "Byte",   "box": "Byte",    "shift": 0, "word": "byte",  "integral": true,  "atomic": false, "waits": false},
  {"t": "short",  "T": "Short",  "box": "Short",   "shift": 1, "word": "short", "integral": true,  "atomic": false, "waits": true},
  {"t": "int",    "T": "Int",    "box": "Integer", "shift": 2, "word": "int",   "integral": true,  "atomic": true,  "waits": true},
  {"t": "long",   "T": "Long",   "box": "Long",    "shift": 3, "word": "long",  "integral": true,  "atomic": true,  "waits": true},
  {"t": "float",  "T": "Float",  "box": "Float",   "shift": 2, "word": "int",   "integral": false, "atomic": true,  "waits": false},
  {"t": "double", "T": "Double", "box": "Double",  "shift": 3, "word": "long",  "integral": false, "atomic": true,  "waits": false}
]>

<#-- Java for the bits of a value, and for the value of some bits. -->
<#function toBits type value>
  <#return type.integral?then(value, "${type.box}.${type.t}ToRaw${type.word?cap_first}Bits(${value})")>
</#function>
<#function fromBits type bits>
  <#return type.integral?then(bits, "${type.box}.${type.word}BitsTo${type.T}(${bits})")>
</#function>

<#-- Starts an output file. -->
<#macro file name template>
<@pp.changeOutputFile name="${name}.java"/>
// Generated from ${template}.java.ftl. Edit the template, not this file.
package org.jshmem;
</#macro>
