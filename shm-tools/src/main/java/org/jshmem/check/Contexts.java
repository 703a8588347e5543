package org.jshmem.check;

import java.util.Arrays;
import org.jshmem.internal.observer.ObservedTeam;
import org.jspecify.annotations.Nullable;

/**
 * Numbers this PE's open contexts, from 1. Beyond {@link Ordering#CONTEXTS} several share a number, and so each other's
 * fences and quiets. That can hide a race but not invent one, and is reported.
 */
final class Contexts {
    private final Detector detector;

    /** The team of the context that has each number. */
    private final @Nullable ObservedTeam[] teams = new ObservedTeam[Ordering.CONTEXTS];

    Contexts(Detector detector) {
        this.detector = detector;
    }

    synchronized int create(ObservedTeam team) {
        int number = 1;
        while (number < teams.length - 1 && teams[number] != null) {
            number++;
        }
        if (number == teams.length - 1) {
            detector.noteDropped(
                    "a PE has over " + (number - 1) + " contexts open. Close some, or check fewer threads");
        }
        teams[number] = team;
        return number;
    }

    synchronized void close(int number) {
        detector.quiet(number);
        teams[number] = null;
    }

    /** A team's contexts end with it. */
    @SuppressWarnings("ReferenceEquality")
    synchronized void closeAllOf(ObservedTeam team) {
        for (int number = 1; number < teams.length - 1; number++) {
            if (teams[number] == team) {
                close(number);
            }
        }
        detector.quiet(teams.length - 1); // A context that shares the last number may be this team's.
    }

    synchronized void closeAll() {
        detector.quietAll();
        Arrays.fill(teams, null);
    }
}
