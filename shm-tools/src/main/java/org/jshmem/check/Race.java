package org.jshmem.check;

/**
 * Two accesses that nothing orders, in the order in which they happened to run.
 *
 * @param place the element, in the program's terms
 * @param synchronised whether the later one's PE has synchronised with the other since the earlier access
 * @param quieted whether the earlier one's PE has called {@code quiet} since
 */
record Race(String place, Origin earlier, Origin later, boolean synchronised, boolean quieted) {
    /** The same for every race of these two lines, in either order. */
    String key() {
        String one = earlier.description().site();
        String other = later.description().site();
        return one.compareTo(other) < 0 ? one + "\n" + other : other + "\n" + one;
    }

    String report() {
        return "data race on " + place + "\n  " + show(earlier) + "\n  " + show(later) + "\n  " + advice();
    }

    private static String show(Origin access) {
        return "PE " + access.pe() + ": " + call(access) + (isBuffer(access) ? "'s buffer" : "") + ", at "
                + access.description().site();
    }

    private String advice() {
        if (earlier.mode().atomic && later.mode().atomic) {
            return "one works on " + earlier.description().element() + " and the other on "
                    + later.description().element() + ", and only atomics of one type exclude each other: use one"
                    + " type, or add a barrier";
        }
        if (earlier.pe() == later.pe()) {
            return adviceWithinPe();
        }
        return synchronised ? adviceOnCompletion() : adviceOnSynchronising();
    }

    private String adviceWithinPe() {
        String call = call(earlier);
        if (isBuffer(earlier)) {
            return call + " may use its buffer until it is complete: call " + quiet() + " before the " + call(later);
        }
        if (earlier.mode().obeysFence() && later.mode().obeysFence() && earlier.context() == later.context()) {
            return "one PE's writes may arrive in any order: call fence"
                    + (earlier.context() == 0 ? "" : " on their context") + " between them";
        }
        return "the " + call + " may still be pending: call " + quiet() + " before the " + call(later);
    }

    private String adviceOnCompletion() {
        String start =
                "PE " + later.pe() + " has synchronised with PE " + earlier.pe() + " since, but the " + call(earlier);
        if (earlier.mode() == Mode.STORE) {
            return start + " may not be visible yet: PE " + earlier.pe() + " must call fence before it puts the flag";
        }
        String cure = start + " may still be pending: PE " + earlier.pe() + " must call " + quiet() + " first";
        if (earlier.context() != 0) {
            return cure + ", since a barrier and an unlock complete only the default context";
        }
        return earlier.mode().obeysFence()
                ? cure + ", or fence before a flag to the same PE, or use a barrier in place of sync"
                : cure;
    }

    private String adviceOnSynchronising() {
        if (isCollective(earlier) || isCollective(later)) {
            return "a collective that moves data is not a barrier: add one between them";
        }
        if (earlier.mode() == Mode.WATCH || later.mode() == Mode.WATCH) {
            return "only a scalar put, an atomic or a signal may change what a PE waits for: use one, or add a barrier";
        }
        if (earlier.mode().atomic || later.mode().atomic) {
            return "an atomic does not exclude a plain access: add a barrier, or make both atomic, or wait with"
                    + " waitUntil";
        }
        if (earlier.mode().writes && later.mode().writes) {
            return "nothing orders the two writes: add a barrier, take a lock, or use atomics";
        }
        String since = "PE " + later.pe() + " has not synchronised with ";
        return (quieted
                        ? "PE " + earlier.pe() + " called quiet, but " + since + "it since"
                        : since + "PE " + earlier.pe() + " since the " + call(earlier))
                + ": add a barrier, or use putSignal and waitUntil";
    }

    private String quiet() {
        return earlier.context() == 0 ? "quiet" : "quiet on its context";
    }

    private static String call(Origin access) {
        return access.description().call();
    }

    private static boolean isBuffer(Origin access) {
        return access.mode() == Mode.SOURCE || access.mode() == Mode.RESULT;
    }

    private static boolean isCollective(Origin access) {
        return call(access).matches("broadcast|f?collect|alltoall.*|reduce|..clusiveScan|save|load");
    }
}
