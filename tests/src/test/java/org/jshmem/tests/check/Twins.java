package org.jshmem.tests.check;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.jshmem.LongArray;
import org.jshmem.Shmem;
import org.jshmem.internal.observer.Findings;
import org.junit.jupiter.api.BeforeEach;

/** Runs a program twice on three checked PEs: mended, when nothing may be reported, and then with its race. */
abstract class Twins {
    static final int PES = 3;

    interface Program {
        void run() throws Exception;
    }

    Shmem shmem;
    int me;
    boolean mended;

    /** Two arrays of 8 zeroes, new for each run. */
    LongArray data;

    LongArray flag;

    @BeforeEach
    void join(Shmem shmem) {
        this.shmem = shmem;
        me = shmem.myPe();
    }

    /** The racy twin must get one report, with all these texts in it. */
    void twins(Program program, String... texts) throws Exception {
        clean(program);
        mended = false;
        List<String> reports = reportsOf(program);
        // Two PEs may each meet the race, from its two sides.
        assertThat(reports)
                .as("the racy twin")
                .isNotEmpty()
                .allSatisfy(report -> assertThat(report).contains(texts));
    }

    /** The call must count as a use of the array, which a pending get is still filling. */
    void usesPendingBuffer(String call, byte[] array, Program use) throws Exception {
        twins(
                () -> {
                    data.asBytes().on(0).getNbi(0, array);
                    ifMended(shmem::quiet);
                    use.run();
                },
                "Java array byte[" + array.length + "]",
                ": " + call + ", at org.jshmem.tests.check.",
                "call quiet before the " + call);
    }

    void clean(Program program) throws Exception {
        mended = true;
        assertThat(reportsOf(program)).as("the mended twin").isEmpty();
    }

    void on(int pe, Program part) throws Exception {
        if (me == pe) {
            part.run();
        }
    }

    void ifMended(Program mend) throws Exception {
        if (mended) {
            mend.run();
        }
    }

    private List<String> reportsOf(Program program) throws Exception {
        data = shmem.allocLongs(8);
        flag = shmem.allocLongs(8);
        program.run();
        shmem.barrierAll();
        return List.of(shmem.world().fcollect(String.join("\n\n", Findings.take()))).stream()
                .flatMap(ofPe -> List.of(ofPe.split("\n\n", -1)).stream())
                .filter(report -> !report.isEmpty())
                .toList();
    }
}
