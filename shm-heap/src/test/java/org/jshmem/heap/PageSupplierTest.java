package org.jshmem.heap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jshmem.heap.job.Sizes.MIB;
import static org.jshmem.heap.linux.Errno.EAGAIN;
import static org.jshmem.heap.linux.Errno.EFAULT;
import static org.jshmem.heap.linux.Errno.EINTR;
import static org.jshmem.heap.linux.Errno.EINVAL;
import static org.jshmem.heap.linux.Errno.ENOMEM;
import static org.jshmem.heap.linux.Errno.ENOSPC;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import org.jshmem.heap.linux.Syscalls;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Against a kernel that fails on demand. */
@Timeout(value = 10, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class PageSupplierTest {
    private static final class FakeKernel implements PageSupplier.Calls {
        final Queue<Integer> collapseErrors = new ArrayDeque<>();
        final Queue<Integer> removeErrors = new ArrayDeque<>();
        final List<Long> hugePages = new ArrayList<>();
        int populateError;
        long longestUninterrupted = Long.MAX_VALUE;
        long space = Long.MAX_VALUE;
        long allocatedUpTo;

        @Override
        public int madvise(long offset, long bytes, int advice) {
            if (advice == Syscalls.MADV_POPULATE_WRITE) {
                return populateError;
            }
            Queue<Integer> errors = advice == Syscalls.MADV_COLLAPSE ? collapseErrors : removeErrors;
            if (!errors.isEmpty()) {
                return errors.remove();
            }
            if (advice == Syscalls.MADV_COLLAPSE) {
                hugePages.add(offset / MIB);
            }
            return 0;
        }

        @Override
        public int fallocate(long offset, long bytes) {
            if (bytes > longestUninterrupted) {
                return EINTR;
            }
            if (offset + bytes > space) {
                return ENOSPC;
            }
            assertThat(offset).isEqualTo(allocatedUpTo);
            allocatedUpTo += bytes;
            return 0;
        }
    }

    private final FakeKernel kernel = new FakeKernel();
    private final PageSupplier supplier = new PageSupplier(kernel);

    @Test
    void onAnOldKernelSignalsThatInterruptEveryLongCallDoNotFailAnAllocation() {
        kernel.populateError = EINVAL;
        kernel.longestUninterrupted = MIB;

        assertThat(supplier.populate(0, 102 * MIB)).isZero();
        assertThat(kernel.allocatedUpTo).isEqualTo(102 * MIB);
    }

    @Test
    void aFullFileSystemIsReportedAsThat() {
        kernel.populateError = EFAULT;
        kernel.space = MIB;

        assertThat(supplier.populate(0, 2 * MIB)).isEqualTo(ENOSPC);
    }

    @Test
    void aPageThatIsBusyOnceStillBecomesHuge() {
        kernel.collapseErrors.add(EAGAIN);

        supplier.tryHugePages(0, 6 * MIB);

        assertThat(kernel.hugePages).containsExactly(0L, 2L, 4L);
    }

    @Test
    void aPageThatStaysBusyCostsOnlyItself() {
        kernel.collapseErrors.addAll(List.of(EAGAIN, EAGAIN, EAGAIN));

        supplier.tryHugePages(0, 6 * MIB);

        assertThat(kernel.hugePages).containsExactly(2L, 4L);
    }

    @ParameterizedTest
    @ValueSource(ints = {EINVAL, ENOMEM})
    void aKernelWithoutHugePagesIsNotAskedForEachOne(int errno) {
        kernel.collapseErrors.add(errno);

        supplier.tryHugePages(0, 6 * MIB);

        assertThat(kernel.hugePages).isEmpty();
    }

    @Test
    void anInterruptedReleaseIsTriedAgain() {
        kernel.removeErrors.addAll(List.of(EINTR, EINTR, EINTR, EINTR, EAGAIN));

        assertThat(supplier.release(0, 2 * MIB)).isTrue();
    }
}
