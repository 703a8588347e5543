package org.jshmem.launcher.exit;

import java.util.List;

/** The launcher's own exit statuses, and what a PE's means. */
public final class ExitStatus {
    /** Java and the shells give a process that a signal killed this status plus the signal's number. */
    private static final int SIGNALLED = 128;

    public static final int FAILURE = 1;
    public static final int USAGE = 2;

    /** As ThreadSanitizer's. */
    public static final int RACE = 66;

    public static final int TIMEOUT = 124;
    public static final int OUTPUT_CLOSED = SIGNALLED + 13;
    public static final int CANCELLED = SIGNALLED + 15;

    private ExitStatus() {}

    /** Returns what follows "PE 2" in a report. */
    public static String describe(int status) {
        List<String> signals = List.of(("HUP INT QUIT ILL TRAP ABRT BUS FPE KILL USR1 SEGV USR2 PIPE ALRM TERM STKFLT"
                        + " CHLD CONT STOP TSTP TTIN TTOU URG XCPU XFSZ VTALRM PROF WINCH IO PWR SYS")
                .split(" ", -1));
        int signal = status - SIGNALLED;
        if (signal < 1 || signal > signals.size()) {
            return "exited with status " + status;
        }
        String name = signals.get(signal - 1);
        return "was killed by signal " + signal + " (SIG" + name + "), status " + status
                + switch (name) {
                    case "KILL" ->
                        ". If nobody killed it, the kernel's out-of-memory killer may have: see dmesg, and give the"
                                + " job more memory or a smaller -J-Xmx";
                    case "ABRT", "BUS", "SEGV", "ILL" -> ". If its JVM crashed, it wrote an hs_err_pid*.log file";
                    default -> "";
                };
    }
}
