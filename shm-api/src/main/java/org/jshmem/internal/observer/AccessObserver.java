package org.jshmem.internal.observer;

import java.util.List;
import org.jshmem.Operation;
import org.jshmem.heap.job.HeapException;
import org.jshmem.internal.element.Element;
import org.jshmem.internal.memory.Allocation;
import org.jshmem.internal.memory.Region;
import org.jspecify.annotations.Nullable;

/**
 * Hears of every access to symmetric memory and of every call that orders accesses. Unlike a listener it is told the
 * place, and {@code pcontrol} does not pause it.
 *
 * <p>Arguments have been checked. A write, and whatever lets another PE go on, is announced before it happens; what
 * this PE learns from another is announced afterwards. So the observers hear of two ordered calls in their order. PEs
 * are world numbers, a {@link Region} knows whose copy it is, and context 0 is the default one.
 */
public interface AccessObserver {
    /** An array's own scalar {@code get}. */
    void load(Region array, long index);

    /** An array's own scalar {@code set}. */
    void store(Region array, long index);

    /** Plain loads or stores of this PE's copy, or of a Java array: a bulk call's, or a collective's. */
    void local(String call, boolean write, Span elements);

    /** A scalar put or get, or an atomic. */
    void element(String call, Operation operation, int context, Region array, long index);

    /** As {@link #element}, for each element of a batch. The array is this PE's copy. */
    void batch(String call, Operation operation, Region array, int[] pes, long[] indices, Object values, int count);

    /** A fetching atomic of the {@code Nbi} form, which leaves its result in an element of a Java array. */
    void fetchInto(String call, Operation operation, int context, Region array, long index, Span result);

    /** A fetching atomic has read the element at that offset. */
    void fetched(Region array, long offset);

    /** A wait or a test has read that element. */
    void watched(String call, Region array, long index);

    /** A bulk or strided put or get, or an {@code atomicUpdate} of a range. */
    void transfer(String call, Operation operation, int context, Span remote, Span buffer);

    /**
     * A {@code putSignal} or a {@code store}.
     *
     * @param buffer null if the data is one value
     * @param signals where the signal or the counter lies; null for the built-in counter
     * @param signal its offset
     */
    void signal(
            Signalling call,
            int context,
            Span remote,
            @Nullable Span buffer,
            @Nullable Allocation signals,
            long signal);

    /** This PE has read its copy of a store counter; null is the built-in one. */
    void counted(@Nullable Allocation counter);

    /** An array's memory has been handed out as a segment. */
    void exposed();

    /** The program means its races on these elements, in any PE's copy. */
    void racesAllowed(Region array);

    /** Returns the number by which the other calls name the new context. */
    int contextCreated(ObservedTeam team);

    void contextClosed(int context);

    void fence(int context);

    void quiet(int context);

    void quiet(int context, int pe);

    /** The lock at that displacement has been taken. */
    void locked(Allocation locks, long displacement);

    void unlocking(Allocation locks, long displacement);

    /** A message is about to go to a PE. */
    void sending(Allocation mailbox, int pe);

    /** Messages from a PE are about to be handled. */
    void handling(Allocation mailbox, int source);

    /** This PE is about to arrive at a wave of a mailbox's {@code finish}. The round counts the earlier calls. */
    void finishing(Allocation mailbox, long round);

    /** That {@code finish} has succeeded. */
    void finished(Allocation mailbox, long round);

    /** Tells the user of something that may be a fault. The same text is told once. */
    void note(String text);

    /** A collective begins. The root is a broadcast's, and otherwise negative. */
    void entered(ObservedTeam team, Operation operation, int root);

    /** The collective has read its source, and is about to meet the other members. */
    void arriving(ObservedTeam team);

    /** The collective has succeeded, and is about to announce its writes. */
    void departed(ObservedTeam team);

    /**
     * Every PE is about to allocate a block, and none has taken memory for it yet.
     *
     * @param element that of an array; null for a lock, a counter or a mailbox
     * @throws HeapException if there is no room to observe it
     */
    void planning(@Nullable Element element, long bytes);

    /**
     * Prepares for the block that was planned, before any peer can reach it.
     *
     * @throws HeapException if there is no room to observe it
     */
    void backing();

    void allocated(Allocation allocation);

    /** Within the collective that frees or resizes the allocation. */
    void freeing(Allocation allocation);

    /** In {@code init}, once all PEs have closed any earlier session, and before they meet. */
    void starting();

    /** The PEs have met in {@code init}. */
    void started();

    /** Returns the faults that this PE has found since it was last asked, as reports. */
    List<String> takeFindings();
}
