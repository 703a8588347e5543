package org.jshmem.internal.mailbox;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.jshmem.ShmemException;
import org.jshmem.atomics.Peer;
import org.jshmem.heap.ThisPe;
import org.jshmem.heap.job.JobFile;
import org.jshmem.heap.job.MailRecord;
import org.jshmem.heap.job.PeBlock;

/** What becomes of a PE's messages when it closes, or exits without closing. This thread is the shutdown hook. */
final class Departure extends Thread {
    /*
     * Nobody waits for a peer, so the messages between two PEs are judged by whichever leaves later. A PE writes its
     * final counts, tells every peer that it has left, fences, and then looks for peers that have told it the same. Of
     * two PEs that leave at once, at least one sees the other. The memory is still there to be read, since the next init
     * reuses it only once all have closed.
     *
     * A PE that exits without closing only flushes and writes its counts, because another shutdown hook may yet use the
     * mailbox. The launcher reads the ledgers when every PE is gone. Without a launcher this hook has to judge.
     */

    /** For the program's own shutdown hooks, which may finish or close. */
    private static final long PATIENCE_NANOS = 2_000_000_000;

    private static final long PAUSE_NANOS = 20_000_000;

    private final Mailboxes mailboxes;
    private final boolean hasLauncher = JobFile.launcherProperty(JobFile.PATH_PROPERTY) != null;

    /** Guards {@link #closed}, and keeps a close and the hook apart. */
    private final Object lock = new Object();

    private boolean closed;

    private Departure(Mailboxes mailboxes) {
        super(null, null, "jshmem-mailboxes", 0, false);
        this.mailboxes = mailboxes;
    }

    static Departure prepare(Mailboxes mailboxes) {
        Departure departure = new Departure(mailboxes);
        try {
            Runtime.getRuntime().addShutdownHook(departure);
        } catch (IllegalStateException _) {
            // The caller is a shutdown hook itself.
        }
        return departure;
    }

    /** Completes "PE 1 has ...", for a PE that has left. */
    static String fateOf(int pe) {
        PeBlock block = ThisPe.JOB.pe(pe);
        return block.hasDied() ? "died" : block.hasExited() ? "exited" : "closed";
    }

    /** See {@link Mailboxes#close}. */
    void close() {
        List<String> lost;
        synchronized (lock) {
            closed = true;
            lost = leave(Link.CLOSED) ? findLost() : List.of();
        }
        try {
            Runtime.getRuntime().removeShutdownHook(this);
        } catch (IllegalStateException _) {
            // The hook is running, and finds this PE closed.
        }
        if (lost.isEmpty()) {
            return;
        }
        if (!hasLauncher) {
            throw new ShmemException("close: " + MailRecord.lossReport(lost));
        }
        lost.addAll(0, mailboxes.record.lost()); // Those of earlier sessions.
        mailboxes.record.setLost(lost);
    }

    @Override
    public void run() {
        List<String> lost = exit();
        if (lost.isEmpty() || isEndedBySignal()) {
            return;
        }
        for (long start = System.nanoTime(); !lost.isEmpty() && System.nanoTime() - start < PATIENCE_NANOS; ) {
            LockSupport.parkNanos(PAUSE_NANOS);
            synchronized (lock) {
                lost = closed ? List.of() : findLost();
            }
        }
        if (!lost.isEmpty()) {
            System.out.flush();
            System.err.println("jshmem: PE " + ThisPe.NUMBER + " exits, and " + MailRecord.lossReport(lost));
            Runtime.getRuntime().halt(1); // A hook has no other way to change the status.
        }
    }

    private List<String> exit() {
        synchronized (lock) {
            if (closed) {
                return List.of();
            }
            if (hasLauncher) {
                leave(0); // Tells the peers nothing, since the launcher will judge.
                return List.of();
            }
            return leave(Link.EXITING) ? findLost() : List.of();
        }
    }

    /** Returns false, and does nothing, if the job is being ended: it has its status, and other hosts may be gone. */
    private boolean leave(long state) {
        if (ThisPe.JOB.isEnding()) {
            return false;
        }
        for (Endpoint endpoint : mailboxes.live()) {
            endpoint.leave(state);
        }
        Peer.quiet();
        return true;
    }

    /** Returns a line for each group of messages that is now known to be lost. */
    private List<String> findLost() {
        List<String> lines = new ArrayList<>();
        for (Endpoint endpoint : mailboxes.live()) {
            for (Link link : endpoint.links) {
                int pe = link.peer;
                if ((link.state() & (Link.CLOSED | Link.EXITING)) == 0
                        && !ThisPe.JOB.pe(pe).hasExited()) {
                    continue;
                }
                long incoming = endpoint.ledger.backlog(pe);
                long outgoing =
                        pe == ThisPe.NUMBER ? 0 : endpoint.outboxes.to(pe).countLost();
                if (incoming > 0) {
                    lines.add(endpoint.ledger.describe(incoming, pe, ThisPe.NUMBER));
                }
                if (outgoing > 0) {
                    lines.add(endpoint.ledger.describe(outgoing, ThisPe.NUMBER, pe));
                }
            }
        }
        return lines;
    }

    /** Such a JVM fails anyway, and keeps its status. The JDK names the thread that runs the hooks after the signal. */
    private static boolean isEndedBySignal() {
        return Thread.getAllStackTraces().keySet().stream()
                .anyMatch(thread -> thread.getName().matches("SIG(HUP|INT|TERM) handler"));
    }
}
