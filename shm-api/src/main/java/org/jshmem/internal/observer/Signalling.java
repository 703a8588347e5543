package org.jshmem.internal.observer;

/** The calls that put data and then tell the target. */
public enum Signalling {
    PUT_SIGNAL("putSignal"),
    PUT_SIGNAL_NBI("putSignalNbi"),
    STORE("store");

    /** The call's name, for reports only. */
    public final String label;

    Signalling(String label) {
        this.label = label;
    }

    /** Whether the caller may reuse its buffer as soon as the call returns. */
    public boolean isBlocking() {
        return this != PUT_SIGNAL_NBI;
    }
}
