package org.jshmem.check;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jshmem.internal.element.Element;

/**
 * The memory model, as slowly and plainly as it can be said. It has no clocks and forgets nothing: each PE has the set of
 * accesses that it is ordered after, and each rule adds to a set.
 */
final class Model {
    /** An access to some bytes of a PE's memory. Its target is that PE, or for a buffer the PE that the call is for. */
    static final class Access {
        final int pe;
        final Mode mode;
        final Element type;
        final int context;
        final int home;
        final int target;
        final int from;
        final int to;
        final String site;

        boolean isFenced;
        boolean isStoresData;

        /** Whether it is the data or the signal of a {@code putSignal} or a {@code store}. */
        boolean isSignalled;

        /** What a PE that sees this value is ordered after. */
        final Set<Access> brings = new HashSet<>();

        Access(int pe, Mode mode, Element type, int context, int home, int target, int from, int to, String site) {
            this.pe = pe;
            this.mode = mode;
            this.type = type;
            this.context = context;
            this.home = home;
            this.target = target;
            this.from = from;
            this.to = to;
            this.site = site;
        }

        boolean is(Mode... modes) {
            return List.of(modes).contains(mode);
        }

        boolean writes() {
            return is(Mode.STORE, Mode.PUT, Mode.FLAG, Mode.RESULT) || isAtomicWrite();
        }

        boolean isAtomicWrite() {
            return is(Mode.UPDATE, Mode.EXCHANGE, Mode.EXCHANGE_NBI, Mode.MESSAGE);
        }

        boolean isAtomic() {
            return isAtomicWrite() || is(Mode.FETCH, Mode.FETCH_NBI, Mode.WATCH);
        }

        boolean isPut() {
            return is(Mode.PUT, Mode.FLAG, Mode.UPDATE);
        }

        boolean overlaps(Access other) {
            return home == other.home && from < other.to && other.from < to;
        }

        @Override
        public String toString() {
            return "PE " + pe + ": " + mode + " of " + type + " in context " + context + " at bytes " + from + " to "
                    + to + " of PE " + home + ", for PE " + target + " (" + site + ")";
        }
    }

    private final List<Access> all = new ArrayList<>();
    private final List<Set<Access>> after = new ArrayList<>();

    Model(int pes) {
        for (int pe = 0; pe < pes; pe++) {
            after.add(new HashSet<>());
        }
    }

    /** The earlier accesses that this one would race with. */
    List<Access> racesOf(Access next) {
        return all.stream()
                .filter(earlier -> conflict(earlier, next) && !ordered(earlier, next))
                .toList();
    }

    /** The data is a {@code putSignal}'s or a {@code store}'s, if this is its signal. */
    void perform(Access access, Access... data) {
        if (access.is(Mode.FETCH, Mode.EXCHANGE)) {
            learn(access.pe, own -> isFencedBefore(own, access));
        }
        if (access.is(Mode.LOAD, Mode.WATCH, Mode.FETCH, Mode.EXCHANGE, Mode.MESSAGE)) {
            after.get(access.pe).add(access);
        }
        access.brings.addAll(after.get(access.pe));
        access.brings.add(access);
        access.brings.addAll(List.of(data));
        access.brings.addAll(own(
                access.pe,
                own -> (access.isPut() && isFencedBefore(own, access))
                        || (access.isAtomicWrite() && own.is(Mode.STORE))
                        || (access.is(Mode.MESSAGE) && isSent(own) && own.target == access.target)));
        for (Access signalled : own(access.pe, own -> isSignalledBefore(own, access))) {
            signalled.brings.stream()
                    .filter(ahead -> ahead.pe == access.pe && isSent(ahead))
                    .forEach(access.brings::add);
        }
        all.add(access);
    }

    /** Its PE has seen the value that this access reads. */
    void see(Access read) {
        for (Access writer : all) {
            if (writer.overlaps(read) && (writer.is(Mode.FLAG) || writer.isAtomicWrite())) {
                after.get(read.pe).addAll(writer.brings);
            }
        }
    }

    void fence(int pe, int context) {
        own(pe, own -> isSent(own) && own.context == context).forEach(own -> own.isFenced = true);
        learn(pe, own -> own.is(Mode.STORE));
    }

    /** A negative target means all. */
    void quiet(int pe, int context, int target) {
        learn(pe, own -> own.is(Mode.STORE) || (own.context == context && (target < 0 || own.target == target)));
    }

    void completeStores(int pe) {
        for (Access data : own(pe, own -> own.isStoresData)) {
            after.get(pe).add(data);
            data.brings.stream()
                    .filter(fenced -> fenced.pe == pe && isSent(fenced))
                    .forEach(after.get(pe)::add);
        }
    }

    void sync(List<Integer> members) {
        Set<Access> union = new HashSet<>();
        for (int pe : members) {
            learn(pe, own -> own.is(Mode.STORE));
            union.addAll(after.get(pe));
        }
        members.forEach(pe -> after.get(pe).addAll(union));
    }

    private static boolean conflict(Access one, Access other) {
        boolean flagAndWait =
                (one.is(Mode.FLAG) && other.is(Mode.WATCH)) || (one.is(Mode.WATCH) && other.is(Mode.FLAG));
        return one.overlaps(other)
                && (one.writes() || other.writes())
                && !(one.isAtomic() && other.isAtomic() && one.type == other.type)
                && !flagAndWait;
    }

    private boolean ordered(Access earlier, Access next) {
        if (after.get(next.pe).contains(earlier)) {
            return true;
        }
        if (earlier.pe != next.pe) {
            return false;
        }
        return earlier.is(Mode.STORE)
                || isSignalledBefore(earlier, next)
                || (next.is(Mode.STORE) && earlier.isPut() && earlier.isFenced)
                || (next.isPut() && earlier.isPut() && isFencedBefore(earlier, next))
                || (next.is(Mode.FETCH, Mode.EXCHANGE) && isFencedBefore(earlier, next));
    }

    private static boolean isFencedBefore(Access earlier, Access next) {
        return earlier.isFenced && earlier.context == next.context && earlier.target == next.target;
    }

    private static boolean isSignalledBefore(Access earlier, Access next) {
        return earlier.isSignalled && next.isSignalled && earlier.target == next.target;
    }

    private static boolean isSent(Access access) {
        return access.isPut() || access.is(Mode.SOURCE);
    }

    private void learn(int pe, Predicate<Access> which) {
        after.get(pe).addAll(own(pe, which));
    }

    private List<Access> own(int pe, Predicate<Access> which) {
        return all.stream()
                .filter(access -> access.pe == pe && which.test(access))
                .toList();
    }
}
