package org.jshmem.tests.conformance;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.function.Supplier;
import org.jshmem.Shmem;

/** The local side of a bulk call, in one of its overloads. A range has guard elements on both sides. */
final class Buffer implements Calls.Arguments {
    enum Form {
        JAVA_RANGE,
        JAVA_ARRAY,
        SYMMETRIC_RANGE,
        SYMMETRIC_ARRAY,
        SEGMENT;

        /** The forms that signalling calls take too. */
        static final List<Form> ARRAYS = List.of(JAVA_RANGE, JAVA_ARRAY, SYMMETRIC_RANGE, SYMMETRIC_ARRAY);
    }

    private final List<Number> guard;
    private final Supplier<List<Number>> contents;
    private final List<Object> arguments;

    /** Collective. */
    Buffer(Shmem shmem, Type type, Form form, List<Number> values) {
        boolean range = form == Form.JAVA_RANGE || form == Form.SYMMETRIC_RANGE;
        guard = type.sample(-1, range ? 3 : 0);
        List<Number> all = Model.concat(List.of(guard, values, guard));
        Object store;
        if (form == Form.JAVA_RANGE || form == Form.JAVA_ARRAY) {
            Object array = type.javaArray(all);
            contents = () -> Type.toList(array);
            store = array;
        } else {
            Symmetric array = type.alloc(shmem, all);
            contents = array::values;
            store = form == Form.SEGMENT ? array.segment() : array.array();
        }
        arguments = range ? List.of(store, guard.size(), values.size()) : List.of(store);
    }

    List<Number> values() {
        List<Number> all = contents.get();
        int end = all.size() - guard.size();
        assertEquals(guard, all.subList(0, guard.size()), "the elements before the buffer");
        assertEquals(guard, all.subList(end, all.size()), "the elements after the buffer");
        return all.subList(guard.size(), end);
    }

    @Override
    public List<Object> arguments() {
        return arguments;
    }
}
