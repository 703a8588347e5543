<#--
  The element types. t and T are the type's name in lower and upper case, and an element has 1 << shift bytes. word is
  the integer type of the same width, through which a floating one is accessed.
-->
<#assign types = [
  {"t": "byte",   "T": "Byte",   "box": "Byte",    "shift": 0, "word": "byte",  "atomic": false},
  {"t": "short",  "T": "Short",  "box": "Short",   "shift": 1, "word": "short", "atomic": false},
  {"t": "int",    "T": "Int",    "box": "Integer", "shift": 2, "word": "int",   "atomic": true},
  {"t": "long",   "T": "Long",   "box": "Long",    "shift": 3, "word": "long",  "atomic": true},
  {"t": "float",  "T": "Float",  "box": "Float",   "shift": 2, "word": "int",   "atomic": true},
  {"t": "double", "T": "Double", "box": "Double",  "shift": 3, "word": "long",  "atomic": true}
]?map(type -> type + {"integral": type.t == type.word, "waits": type.t == type.word && type.shift gt 0})>

<#-- Java for the bits of a value, and for the value of some bits. -->
<#function toBits type value>
  <#return type.integral?then(value, "${type.box}.${type.t}ToRaw${type.word?cap_first}Bits(${value})")>
</#function>
<#function fromBits type bits>
  <#return type.integral?then(bits, "${type.box}.${type.word}BitsTo${type.T}(${bits})")>
</#function>

<#-- Starts the file of a class. Without the first slash, its path would start from the last file's folder. -->
<#macro file package name template>
<@pp.changeOutputFile name="/${package?replace('.', '/')}/${name}.java"/>
// Generated from ${template}.java.ftl. Edit the template, not this file.
package ${package};
</#macro>

<#-- The operators with which a type's atomics combine a value into an element. -->
<#function updatesOf type>
  <#return ["Add", "Min", "Max"] + type.integral?then(["And", "Or", "Xor"], [])>
</#function>
