package org.jshmem.junit;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.opentest4j.AssertionFailedError;
import org.opentest4j.TestAbortedException;

/** Decides which of the PEs' problems a test ends with: the cause, not what followed from it. */
final class RootCause {
    private static final int MOST_SUPPRESSED = 3;

    private final int pes;
    private final List<Message.Problem> problems = new ArrayList<>();

    RootCause(int pes) {
        this.pes = pes;
    }

    void add(Message.Problem problem) {
        problems.add(problem);
        problems.sort(Comparator.comparingLong(Message.Problem::at));
    }

    boolean hasBeenFailingFor(Duration time) {
        long now = System.nanoTime();
        return problems.stream().anyMatch(problem -> !problem.isAssumption() && now - problem.at() >= time.toNanos());
    }

    /** Throws unless the test has passed. */
    void deliver() throws Throwable {
        if (!problems.isEmpty()) {
            throw firstFailure().orElseGet(() -> describe(problems.getFirst()));
        }
    }

    Throwable afterDeath(String death) {
        Throwable died = new IllegalStateException(death);
        Optional<Throwable> failure = firstFailure();
        failure.ifPresent(first -> first.addSuppressed(died));
        return failure.orElse(died);
    }

    /** The earliest problem that no other PE can have caused, with a few more of its kind. */
    private Optional<Throwable> firstFailure() {
        List<Throwable> failures = problems.stream()
                .filter(problem -> !problem.isAssumption() && !followsOn(problem))
                .limit(1 + MOST_SUPPRESSED)
                .map(this::describe)
                .toList();
        failures.stream().skip(1).forEach(other -> failures.getFirst().addSuppressed(other));
        return failures.stream().findFirst();
    }

    /** An assertion about a deadlock or a mismatch is the test's own failure, if nothing came before it. */
    private boolean followsOn(Message.Problem problem) {
        boolean first = problems.indexOf(problem) == 0;
        return problem.mayFollowOn() && !(first && problem.thrown() instanceof AssertionError);
    }

    /** Keeps the exception's kind (tools count failures by kind), the PE's stack, and the values for an IDE's diff. */
    private Throwable describe(Message.Problem problem) {
        Throwable thrown = problem.thrown();
        String who = "PE " + problem.pe() + " of " + pes + ": ";
        String message = who + (thrown.getMessage() == null ? thrown : thrown.getMessage());
        Throwable described = switch (thrown) {
            case TestAbortedException _ -> new TestAbortedException(message, thrown.getCause());
            case AssertionFailedError failed
            when failed.isExpectedDefined() && failed.isActualDefined() ->
                new AssertionFailedError(message, failed.getExpected(), failed.getActual(), thrown.getCause());
            case AssertionError _ -> new AssertionFailedError(message, thrown.getCause());
            default -> new RuntimeException(who + thrown, thrown);
        };
        described.setStackTrace(thrown.getStackTrace());
        if (thrown instanceof AssertionError) {
            Stream.of(thrown.getSuppressed()).forEach(described::addSuppressed);
        }
        return described;
    }
}
