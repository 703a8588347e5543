package org.jshmem.junit;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.extension.ExtensionContext;

/** The idle jobs of a top-level test class. Tests that run in parallel each take a job of their own. */
@SuppressWarnings("deprecation") // JUnit before 5.13 closes only a CloseableResource.
final class JobPool implements AutoCloseable, ExtensionContext.Store.CloseableResource {
    private final List<TestJob> idle = new ArrayList<>();

    static JobPool of(ExtensionContext context) {
        ExtensionContext top = context;
        while (top.getParent().flatMap(ExtensionContext::getTestClass).isPresent()) {
            top = top.getParent().orElseThrow();
        }
        return top.getStore(ExtensionContext.Namespace.create(JobPool.class))
                .getOrComputeIfAbsent(JobPool.class, key -> new JobPool(), JobPool.class);
    }

    TestJob take(int pes, boolean check, ExtensionContext context) throws IOException, InterruptedException {
        synchronized (this) {
            for (TestJob job : idle) {
                if (job.suits(pes, check) && job.isReusable()) {
                    idle.remove(job);
                    return job;
                }
            }
        }
        return TestJob.start(PeJvms.like(context), pes, check);
    }

    void giveBack(TestJob job) {
        if (!job.isReusable()) {
            job.close();
            return;
        }
        synchronized (this) {
            idle.add(job);
        }
    }

    @Override
    public synchronized void close() {
        idle.forEach(TestJob::dismiss);
        idle.forEach(TestJob::close);
        idle.clear();
    }
}
