package org.jshmem.internal.domain;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * What a program says of a grid, with a value for each axis.
 *
 * @param parts the number of blocks along each axis, or 0 where the library is to choose
 */
public record DomainShape(List<Long> extents, List<Integer> halos, List<Boolean> wraps, List<Integer> parts) {
    private static final int MOST_AXES = 6;

    /** So that the bytes of a whole grid fit a long. */
    private static final long MOST_POINTS = 1L << 59;

    public static DomainShape of(long[] extents) {
        List<Long> given = Arrays.stream(extents).boxed().toList();
        if (given.isEmpty() || given.size() > MOST_AXES) {
            throw refusal("shape", given, "a domain has 1 to " + MOST_AXES + " axes");
        }
        long room = MOST_POINTS;
        for (long extent : given) {
            if (extent < 1) {
                throw refusal("shape", given, "each axis has at least 1 point");
            }
            room /= extent;
        }
        if (room == 0) {
            throw refusal("shape", given, "a domain has at most 2^59 points");
        }
        List<Integer> zeros = given.stream().map(_ -> 0).toList();
        return new DomainShape(given, zeros, given.stream().map(_ -> false).toList(), zeros);
    }

    public DomainShape withHalos(int[] widths) {
        List<Integer> given = Arrays.stream(widths).boxed().toList();
        if (given.stream().anyMatch(width -> width < 0)) {
            throw refusal("halo", given, "a width is 0 or more");
        }
        return new DomainShape(extents, forEachAxis("halo", given), wraps, parts);
    }

    public DomainShape withWraps(boolean[] periodic) {
        List<Boolean> given = IntStream.range(0, periodic.length)
                .mapToObj(axis -> periodic[axis])
                .toList();
        return new DomainShape(extents, halos, forEachAxis("periodic", given), parts);
    }

    public DomainShape withParts(int[] counts) {
        List<Integer> given = Arrays.stream(counts).boxed().toList();
        if (given.size() != axes()) {
            throw refusal("parts", given, "give one count for each of the " + axes() + " axes");
        }
        if (given.stream().anyMatch(count -> count < 0)) {
            throw refusal("parts", given, "a count is 1 or more, or 0 to let the library choose");
        }
        return new DomainShape(extents, halos, wraps, given);
    }

    public int axes() {
        return extents.size();
    }

    boolean hasHalos() {
        return halos.stream().anyMatch(width -> width > 0);
    }

    /** As a program would write it. */
    @Override
    public String toString() {
        return call("shape", extents)
                + (hasHalos() ? "." + call("halo", halos) : "")
                + (wraps.contains(true) ? "." + call("periodic", wraps) : "")
                + (parts.stream().anyMatch(count -> count > 0) ? "." + call("parts", parts) : "");
    }

    private <T> List<T> forEachAxis(String name, List<T> given) {
        if (given.size() != 1 && given.size() != axes()) {
            throw refusal(name, given, "give one value for all axes, or one for each of the " + axes());
        }
        return given.size() == 1 ? extents.stream().map(_ -> given.getFirst()).toList() : given;
    }

    private static IllegalArgumentException refusal(String name, List<?> given, String rule) {
        return new IllegalArgumentException(call(name, given) + ": " + rule);
    }

    private static String call(String name, List<?> values) {
        return values.stream().map(String::valueOf).collect(Collectors.joining(", ", name + "(", ")"));
    }
}
