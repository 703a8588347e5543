<#--
  The frame of every one-sided call: check, observe, notify, act. The body is the act, and reaches memory through Peer.
  So a call that uses this macro works across hosts, under the race checker and in the profile.

  check      statements that refuse bad arguments before anything has happened
  observe    the call that tells the observer the place
  operation  these three are Java expressions for what the listeners hear
  target
  bytes
-->
<#macro frame check observe operation target="pe" bytes="BYTES">
<#list check as statement>
        ${statement};
</#list>
        if (ThisPe.OBSERVED) {
            ${observe};
        }
        boolean notified = Listeners.before(${operation}, ${target}, ${bytes});
        try {
<#nested>
        } finally {
            Listeners.after(notified, ${operation}, ${target}, ${bytes});
        }
</#macro>

<#--
  A type's blocking atomics. Each has:

  call, operation, c  its name in Java, for listeners, and in C; "" if C has none
  peer, arguments     Peer's method without the type, and the Java arguments that follow the offset
  operands            the names of the values that the call takes
  fetches, summary    whether it returns the old value, and the first sentence of its Javadoc
-->
<#function atomicsOf type>
  <#local all = [
    atomic("Fetch", "fetch", [], true, "Reads an element atomically, as a coarray's {@code atomic_ref} does."),
    atomic("Set", "set", ["value"], false, "Sets an element atomically, as a coarray's {@code atomic_define} does."),
    atomic("Swap", "swap", ["value"], true, "Sets an element atomically."),
    atomic("CompareSwap", "compareSwap", ["expected", "value"], true,
        "Sets an element atomically, if the element has the expected bits.")]>
  <#if type.integral>
    <#local all += [
      atomic("FetchInc", "fetchAdd", [], true, "Adds 1 to an element atomically.") + {"arguments": ", 1"},
      atomic("Inc", "add", [], false, "Adds 1 to an element atomically.") + {"arguments": ", 1"}]>
  </#if>
  <#local summaries = {
    "Add": "Adds to an element atomically.",
    "Min": "Lowers an element to a value atomically, as {@link Math#min} does.",
    "Max": "Raises an element to a value atomically, as {@link Math#max} does.",
    "And": "Ands bits into an element atomically.",
    "Or": "Ors bits into an element atomically.",
    "Xor": "Xors bits into an element atomically."}>
  <#list updatesOf(type) as Name>
    <#local all += [
      atomic("Fetch${Name}", "fetch${Name}", ["value"], true, summaries[Name]),
      atomic(Name, Name?lower_case, ["value"], false, summaries[Name])]>
  </#list>
  <#return all>
</#function>
<#function atomic Name peer values fetches summary>
  <#local snake = Name?replace("(?<=.)([A-Z])", "_$1", "r")>
  <#return {
    "call": "atomic${Name}",
    "operation": "Operation.ATOMIC_${snake?upper_case}",
    "c": Name?matches(".*(Min|Max)")?then("", "shmem_atomic_${snake?lower_case}"),
    "peer": peer,
    "operands": values,
    "arguments": values?map(value -> ", ${value}")?join(""),
    "fetches": fetches,
    "summary": summary}>
</#function>
