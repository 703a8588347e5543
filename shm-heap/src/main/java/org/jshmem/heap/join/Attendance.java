package org.jshmem.heap.join;

import java.io.IOException;
import java.util.BitSet;
import java.util.StringJoiner;
import org.jshmem.heap.job.JobControl;

/** Who is at a meeting, who has come and gone, and who has not come. */
final class Attendance {
    private static final int LISTED_PES = 16;

    private final long[] pids;
    private final BitSet present = new BitSet();
    private final BitSet gone = new BitSet();
    private final BitSet missing = new BitSet();

    private Attendance(int pes) {
        pids = new long[pes];
    }

    static Attendance of(MeetingFile file, JobControl control) throws IOException {
        Attendance attendance = new Attendance(control.settings().pes());
        for (int pe = 0; pe < attendance.pids.length; pe++) {
            // In this order: a PE takes its seat's lock before it writes its process id.
            attendance.pids[pe] = control.pe(pe).seat().pid();
            if (attendance.pids[pe] == 0) {
                attendance.missing.set(pe);
            } else {
                (file.isPresent(pe) ? attendance.present : attendance.gone).set(pe);
            }
        }
        return attendance;
    }

    boolean isComplete() {
        return present.cardinality() == pids.length;
    }

    BitSet gone() {
        return gone;
    }

    /** As in {@code Here: PE 0 (process 71). Came and gone: PE 2 (process 75). Not come: PE 1, PE 3}. */
    @Override
    public String toString() {
        StringJoiner text = new StringJoiner(". ");
        list("Here: ", present, text);
        list("Came and gone: ", gone, text);
        list("Not come: ", missing, text);
        return text.toString();
    }

    private void list(String title, BitSet pes, StringJoiner text) {
        StringJoiner names = new StringJoiner(", ", title, "");
        pes.stream()
                .limit(LISTED_PES)
                .forEach(pe -> names.add("PE " + pe + (pids[pe] == 0 ? "" : " (process " + pids[pe] + ")")));
        if (pes.cardinality() > LISTED_PES) {
            names.add("and " + (pes.cardinality() - LISTED_PES) + " more");
        }
        if (!pes.isEmpty()) {
            text.add(names.toString());
        }
    }
}
