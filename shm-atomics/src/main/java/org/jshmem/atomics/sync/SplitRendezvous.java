package org.jshmem.atomics.sync;

import java.lang.invoke.VarHandle;
import org.jshmem.atomics.FutexWord;
import org.jshmem.heap.ThisPe;

/** A round of the world's {@link Rendezvous} in separate steps, whose wait also ends when {@link Progress} is due. */
public final class SplitRendezvous extends Wait {
    /*
     * Wake-up: a thread sleeps on one word, and this one needs its PE's. So whoever finds the round over on arriving
     * wakes every PE. All fence between their arrival and that test, so the last to fence does find it over. If that
     * member has come with another call, the sleepers learn of the mismatch when their sleep times out.
     */

    private final Rendezvous rendezvous;
    private final Progress progress;

    public SplitRendezvous(Rendezvous rendezvous, Progress progress) {
        this.rendezvous = rendezvous;
        this.progress = progress;
    }

    /** Arrives as {@link Rendezvous#meet} does, and returns at once. */
    public void arrive(int call, int argumentCount, String label) {
        rendezvous.label = label;
        rendezvous.arrive(call, argumentCount, null);
        VarHandle.fullFence();
        if (rendezvous.isOver()) {
            for (int pe = 0; pe < ThisPe.PES; pe++) {
                FutexWord.wake(FutexWord.of(pe));
            }
        }
    }

    public boolean haveAllArrived() {
        return rendezvous.isOver();
    }

    /** Ends a round at which all have arrived, and returns whether they agreed. */
    public boolean depart() {
        rendezvous.completedRound = rendezvous.round;
        return rendezvous.depart();
    }

    @Override
    protected boolean isOver() {
        return rendezvous.isOver() || progress.isDue();
    }

    @Override
    void becameLong() {
        rendezvous.becameLong();
    }

    @Override
    protected String describe() {
        return rendezvous.describe();
    }

    @Override
    protected long futex() {
        return FutexWord.of(ThisPe.NUMBER);
    }

    @Override
    protected boolean isPolled() {
        return false;
    }

    @Override
    protected int neededButGone(Epoch epoch) {
        return rendezvous.neededButGone(epoch);
    }

    @Override
    protected String explainGone(int pe) {
        return rendezvous.explainGone(pe);
    }
}
