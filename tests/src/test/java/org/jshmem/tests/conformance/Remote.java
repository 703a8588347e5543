package org.jshmem.tests.conformance;

/** One PE's copy of a symmetric array of any type. */
record Remote(Object copy) {
    Object call(String name, Object... arguments) {
        return Calls.call(copy, name, arguments);
    }
}
