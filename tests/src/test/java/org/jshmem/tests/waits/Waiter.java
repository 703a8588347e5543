package org.jshmem.tests.waits;

import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jshmem.atomics.sync.Wait;

/** A thread that makes one waiting call. */
record Waiter(Thread thread, CompletableFuture<Void> outcome) {
    static final ThreadFactory PLATFORM = Thread.ofPlatform().daemon().factory();
    static final ThreadFactory VIRTUAL = Thread.ofVirtual().factory();

    static Waiter start(ThreadFactory kind, Runnable call) {
        Thread[] thread = new Thread[1];
        var outcome = CompletableFuture.runAsync(call, task -> {
            thread[0] = kind.newThread(task);
            thread[0].start();
        });
        return new Waiter(thread[0], outcome);
    }

    /** Returns once the thread is inside its wait. */
    static Waiter waiting(ThreadFactory kind, Runnable call) {
        Waiter waiter = start(kind, call);
        await(() -> waiter.outcome.isDone()
                || Stream.of(waiter.thread.getStackTrace())
                        .anyMatch(frame -> frame.getClassName().equals(Wait.class.getName())));
        return waiter;
    }

    static void await(BooleanSupplier condition) {
        while (!condition.getAsBoolean()) {
            LockSupport.parkNanos(500_000);
        }
    }

    static void pause(int millis) {
        long start = System.nanoTime();
        await(() -> System.nanoTime() - start >= millis * 1_000_000L);
    }

    void join() {
        outcome.join();
    }

    /** Waits for the call to throw. */
    Throwable failure() {
        return assertThrows(CompletionException.class, this::join).getCause();
    }
}
