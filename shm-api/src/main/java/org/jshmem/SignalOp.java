package org.jshmem;

/** What {@code putSignal} does to its signal. */
public enum SignalOp {
    /** Sets it. C: {@code SHMEM_SIGNAL_SET}. */
    SET,
    /** Adds to it. C: {@code SHMEM_SIGNAL_ADD}. */
    ADD
}
