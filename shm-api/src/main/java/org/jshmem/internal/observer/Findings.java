package org.jshmem.internal.observer;

import java.util.List;
import org.jshmem.heap.ThisPe;

/** Lets the JUnit extension ask, between two tests, what the observer has found. */
public final class Findings {
    private Findings() {}

    /** The reports of this PE since the last call; none if the job has no observer. */
    public static List<String> take() {
        return ThisPe.OBSERVED ? Observers.OBSERVER.takeFindings() : List.of();
    }
}
