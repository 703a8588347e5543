package org.jshmem.heap.job;

/** The versions of this build. */
public final class Version {
    /** The release, as in the POM. */
    public static final String RELEASE = "1.2.0";

    /** Goes up with every change to what a word of the job's file means. */
    public static final int LAYOUT = 4;

    private Version() {}
}
