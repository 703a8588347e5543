package org.jshmem.tests.support;

/** Chooses between a test's quick figures and those of {@code scripts/test --full}. */
public final class Effort {
    public static final boolean FULL = Boolean.getBoolean("jshmem.full");

    private Effort() {}

    public static int of(int quick, int full) {
        return FULL ? full : quick;
    }

    /** A number of rounds that each reach another PE. Between hosts that takes a thousand times as long. */
    public static int rounds(int onOneHost) {
        return onOneHost / Integer.getInteger("jshmem.fewerRounds", 1);
    }
}
