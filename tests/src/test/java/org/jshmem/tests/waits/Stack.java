package org.jshmem.tests.waits;

/** Makes a call with next to no stack left. */
final class Stack {
    private final Runnable call;
    private int framesToUnwind;
    private boolean overflowed;

    private Stack(int spareFrames, Runnable call) {
        this.call = call;
        framesToUnwind = spareFrames;
    }

    /** Returns whether the call overflowed, given the room of so many small frames. */
    static boolean overflows(int spareFrames, Runnable call) {
        Stack stack = new Stack(spareFrames, call);
        stack.descend();
        return stack.overflowed;
    }

    @SuppressWarnings("InfiniteRecursion")
    private void descend() {
        try {
            descend();
        } catch (StackOverflowError e) {
            // The end of the stack.
        }
        if (framesToUnwind-- == 0) {
            try {
                call.run();
            } catch (StackOverflowError e) {
                overflowed = true;
            }
        }
    }
}
