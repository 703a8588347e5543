package org.jshmem.junit;

import java.io.IOException;
import java.lang.reflect.Method;
import java.util.Objects;
import java.util.concurrent.TimeoutException;
import org.jshmem.Shmem;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;
import org.junit.jupiter.api.extension.TestExecutionExceptionHandler;

/** One test at one job size, as JUnit sees it: the methods are skipped in this JVM, and a job runs them instead. */
final class RemoteInvocation
        implements BeforeEachCallback,
                ParameterResolver,
                InvocationInterceptor,
                TestExecutionExceptionHandler,
                AfterEachCallback {
    private final int pes;
    private final boolean check;

    /** Volatile, because {@code @Timeout} can move the test to a thread of its own. */
    private volatile @Nullable TestJob job;

    RemoteInvocation(int pes, boolean check) {
        this.pes = pes;
        this.check = check;
    }

    /** Starts the job here, so that its start does not count against the test's time limit. */
    @Override
    public void beforeEach(ExtensionContext context) throws IOException, InterruptedException {
        Plans.requireSupported(context);
        job = JobPool.of(context).take(pes, check, context);
    }

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        return parameter.getParameter().getType() == Shmem.class;
    }

    @Override
    public @Nullable Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
        return null;
    }

    @Override
    public void interceptBeforeEachMethod(
            Invocation<Void> invocation, ReflectiveInvocationContext<Method> call, ExtensionContext context) {
        invocation.skip();
    }

    @Override
    public void interceptTestTemplateMethod(
            Invocation<Void> invocation, ReflectiveInvocationContext<Method> call, ExtensionContext context)
            throws Throwable {
        invocation.skip();
        Objects.requireNonNull(job).run(Plans.of(context, call.getArguments()));
    }

    @Override
    public void interceptAfterEachMethod(
            Invocation<Void> invocation, ReflectiveInvocationContext<Method> call, ExtensionContext context) {
        invocation.skip();
    }

    @Override
    public void handleTestExecutionException(ExtensionContext context, Throwable thrown) throws Throwable {
        if (thrown instanceof TimeoutException && job != null) {
            throw new TimeoutException(thrown.getMessage() + "\n" + job.activity());
        }
        throw thrown;
    }

    @Override
    public void afterEach(ExtensionContext context) {
        if (job != null) {
            JobPool.of(context).giveBack(job);
        }
    }
}
