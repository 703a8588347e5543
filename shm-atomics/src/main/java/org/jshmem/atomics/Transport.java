package org.jshmem.atomics;

import java.lang.foreign.MemorySegment;

/**
 * How a PE reaches the memory of PEs on other hosts. Every host's file has one layout, so an offset means the same on
 * all. A call goes to the host of the PE that it names. Thread-safe.
 *
 * <p>One PE's calls to one host take effect in the order made, so a fence has nothing to do. A call is <i>pending</i>
 * until then. It may wait in a batch, but for no more than a few milliseconds. Values travel as the low bits of a long.
 */
public interface Transport {
    void update(int pe, ElementAccess type, Action action, long offset, long operand);

    /** As {@link #update}, but waits for the old value. */
    long fetch(int pe, ElementAccess type, Action action, long offset, long operand, long expected);

    /** As {@link #fetch}, but the old value comes to a buffer, by {@link #awaitResults}. */
    void fetchInto(
            int pe,
            ElementAccess type,
            Action action,
            long offset,
            long operand,
            long expected,
            MemorySegment buffer,
            long at);

    /** The buffer is free on return. */
    void put(int pe, long offset, MemorySegment buffer, long at, long bytes);

    /**
     * As {@link #update} of a long, but never waits for a slow link. The transport keeps what the link has not taken, so
     * the caller must bound how much it posts ahead, as a mailbox's credit does.
     */
    void post(int pe, Action action, long offset, long operand);

    /** As {@link #put} of at most 64 KiB, but like the other {@code post} it never waits. */
    void post(int pe, long offset, byte[] array, int from, int count);

    /** The buffer is filled by {@link #awaitResults}. */
    void get(int pe, long offset, MemorySegment buffer, long at, long bytes);

    /**
     * Copies a range of this host's file to the same place in the other's. Its first word is written last, and
     * releases the rest. {@link #quiet} does not wait for it.
     */
    void mirror(int pe, long offset, int bytes);

    /** Wakes the sleepers on a lock's or a team's futex word. Any write to a PE wakes that PE's own. */
    void wake(int pe, long futex);

    /** Sends every batch. It does not wait for a link that is full, whose batch follows as soon as there is room. */
    void flush();

    /** Waits for the results of the calling thread's earlier calls. */
    void awaitResults();

    /** Lets {@link #awaitResults} pass over the calling thread's earlier calls to that PE's host. */
    void leaveResultsToQuiet(int pe);

    /** Waits until no earlier call is pending, except {@link #mirror} and {@link #wake}. */
    void quiet();

    /** As {@link #quiet}, with no exception. */
    void drain();
}
