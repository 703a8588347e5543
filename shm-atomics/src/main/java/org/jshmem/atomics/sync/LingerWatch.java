package org.jshmem.atomics.sync;

import java.util.List;
import org.jshmem.heap.job.PeBlock;

/** Once {@code main} has returned, keeps the PE's block told of a thread that keeps the JVM running. */
public final class LingerWatch extends Thread {
    /** Most PEs have exited before the first look, and so never load the classes for it. */
    private static final long PAUSE_MILLIS = 200;

    /** Fits the block's room for the text, at three bytes for a character. */
    private static final int LONGEST_NAME = 50;

    private final PeBlock self;

    private LingerWatch(PeBlock self) {
        super(null, null, "jshmem-linger-watch", 0, false);
        this.self = self;
        setDaemon(true);
    }

    /** Call it as the main thread's last step. */
    @SuppressWarnings("exports") // Every reader of this module reads the heap's too.
    public static void begin(PeBlock self) {
        try {
            new LingerWatch(self).start();
        } catch (OutOfMemoryError e) {
            // The PE has succeeded. If it lingers, reports only call it running.
        }
    }

    @Override
    public void run() {
        while (true) {
            try {
                Thread.sleep(PAUSE_MILLIS);
                List<Thread> keepers = ProgramThreads.notDaemons();
                if (!keepers.isEmpty()) {
                    WaitStatus.of(self).setLingering(describe(keepers.getFirst()));
                    keepers.getFirst().join(); // A service may run for days after main, and must not be disturbed.
                    WaitStatus.of(self).setLingering("");
                }
            } catch (InterruptedException | OutOfMemoryError e) {
                // The next look tries again.
            }
        }
    }

    private static String describe(Thread keeper) {
        String name = keeper.getName().replaceAll("\\p{Cntrl}", " ");
        name = name.length() > LONGEST_NAME ? name.substring(0, LONGEST_NAME) + "..." : name;
        return "main has returned, but the thread \"" + name + "\" keeps the JVM running";
    }
}
