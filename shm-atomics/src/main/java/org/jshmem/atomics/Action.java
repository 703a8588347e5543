package org.jshmem.atomics;

/** What a PE has another host's agent do to one element. Each but {@link #PUT} can give the old value. */
public enum Action {
    FETCH,
    PUT,
    SWAP,
    COMPARE_SWAP,
    ADD,
    MIN,
    MAX,
    AND,
    OR,
    XOR
}
