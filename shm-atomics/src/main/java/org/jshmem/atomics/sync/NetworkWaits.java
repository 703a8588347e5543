package org.jshmem.atomics.sync;

/**
 * This PE's long waits inside the transport, for {@code --status} and the reports. An agent ends them without any PE's
 * help, so they are no part of a deadlock. As in {@link LongWaits}, a report that lacks memory or stack is skipped.
 */
public final class NetworkWaits {
    /** One thread's wait. The time is as {@link System#currentTimeMillis}. */
    record Entry(String text, String callSite, long sinceMillis) {}

    private NetworkWaits() {}

    /** Shows the calling thread's wait until {@link #leave}. The text is such as {@code waiting for host b to answer}. */
    public static void enter(String text, long waitedNanos) {
        try {
            String site = CallSite.find();
            long since = System.currentTimeMillis() - waitedNanos / 1_000_000;
            Entry entry = new Entry(site.equals(CallSite.UNKNOWN) ? text : text + ", at " + site, site, since);
            LongWaits.enterNetworkWait(entry);
        } catch (VirtualMachineError | LinkageError e) {
            // The wait goes on unreported.
        }
    }

    public static void leave() {
        LongWaits.leaveNetworkWait();
    }
}
