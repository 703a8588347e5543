package org.jshmem.tests.conformance;

import java.lang.foreign.MemorySegment;
import java.util.List;
import org.jshmem.SymmetricArray;

/** A symmetric array of any type. */
record Symmetric(Type type, SymmetricArray<?> array) implements Calls.Arguments {
    Object call(String name, Object... arguments) {
        return Calls.call(array, name, arguments);
    }

    Symmetric slice(long from, long length) {
        return new Symmetric(type, (SymmetricArray<?>) call("slice", from, length));
    }

    Symmetric resize(long length) {
        return new Symmetric(type, (SymmetricArray<?>) call("resize", length));
    }

    Remote on(Object... where) {
        return new Remote(call("on", where));
    }

    MemorySegment segment() {
        return (MemorySegment) call("segment");
    }

    List<Number> values() {
        return Type.toList(call("toArray"));
    }

    void set(List<Number> values) {
        call("set", 0, type.javaArray(values));
    }

    @Override
    public List<Object> arguments() {
        return List.of(array);
    }
}
