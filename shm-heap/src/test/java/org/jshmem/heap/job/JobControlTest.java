package org.jshmem.heap.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.io.File;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.jshmem.heap.linux.NamelessFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JobControlTest {
    private final MemorySegment memory = Arena.ofAuto().allocate(JobLayout.peBlockOffset(2), Long.BYTES);
    private final JobControl control = JobControl.format(
            memory, new JobSettings(2, 2, 1, false), new AddressSpace(Sizes.GIB, StrideLimit.FILE_SIZE), null, 1);

    @Test
    void anotherLayoutIsRefusedWithBothVersions() {
        memory.set(ValueLayout.JAVA_LONG, 8, 77);

        assertThatExceptionOfType(HeapException.class)
                .isThrownBy(() -> new JobControl(memory))
                .withMessageContainingAll("layout " + Version.LAYOUT, "layout 77");
    }

    @Test
    void everyViewKnowsWhereTheFileIsAndWhatLimitsTheHeaps() {
        assertThat(new JobControl(memory).folder()).isEmpty();
        assertThat(new JobControl(memory).describeLayout())
                .isEqualTo(
                        "2 heaps of 1073741824 bytes (1 GiB), set by the limit on file size (ulimit -f), in a memfd");

        JobControl.format(memory, control.settings(), new AddressSpace(1, StrideLimit.NONE), new File("/dev/shm"), 1);

        assertThat(new JobControl(memory).folder()).contains(new File("/dev/shm"));
        assertThat(new JobControl(memory).strideLimit()).isEqualTo(StrideLimit.NONE);
    }

    @Test
    void theFirstGlobalExitWinsEvenWithStatusZero() {
        control.requestGlobalExit(0);
        control.requestGlobalExit(7);

        assertThat(control.globalExit()).hasValue(0);
    }

    @Test
    void aTextThatIsTooLongKeepsItsStartAndItsEnd() {
        control.pe(0).failure().write(FailureRecord.Cause.cannotStart("start" + "x".repeat(100_000) + "end"));

        assertThat(control.pe(0).failure().read().orElseThrow().report())
                .startsWith("start")
                .contains("[...]")
                .endsWith("end");
        assertThat(control.pe(1).epoch()).isZero();
    }

    @Test
    void theFileHasNoNameAndIsItsOwnersAlone(@TempDir Path folder) throws IOException {
        try (NamelessFile file = NamelessFile.createIn(folder, JobFile.NAME_PREFIX)) {
            assertThat(folder).isEmptyDirectory();
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file.path())))
                    .isEqualTo("rw-------");
        }
    }
}
