package org.jshmem.junit;

import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestTemplate;
import org.junit.jupiter.api.extension.Extension;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContextProvider;
import org.junit.platform.commons.support.AnnotationSupport;

/** Makes one test of a {@link ShmemTest} method for each job size. */
final class JobSizes implements TestTemplateInvocationContextProvider {
    private static final int MOST_PES = 1024;

    /** For JShmem's own suite: runs every test once, at the first of its sizes that is at least this. */
    private static final String RUN_AT = "jshmem.internal.runAt";

    /** For JShmem's own suite: runs every test once in that way, under the race checker. */
    private static final String CHECK_AT = "jshmem.internal.checkAt";

    /** Also for that suite: leaves out larger sizes, unless a test has no other. */
    private static final String UP_TO = "jshmem.internal.upTo";

    private record Size(int pes, boolean check) implements TestTemplateInvocationContext {
        @Override
        public String getDisplayName(int invocationIndex) {
            return pes == 1 ? "1 PE" : pes + " PEs";
        }

        @Override
        public List<Extension> getAdditionalExtensions() {
            return List.of(new RemoteInvocation(pes, check));
        }
    }

    @Override
    public boolean supportsTestTemplate(ExtensionContext context) {
        return AnnotationSupport.isAnnotated(context.getTestMethod(), ShmemTest.class);
    }

    @Override
    public Stream<TestTemplateInvocationContext> provideTestTemplateInvocationContexts(ExtensionContext context) {
        Method method = context.getRequiredTestMethod();
        ShmemTest test =
                AnnotationSupport.findAnnotation(method, ShmemTest.class).orElseThrow();
        int[] sizes = test.pes();
        if (sizes.length == 0 || IntStream.of(sizes).anyMatch(pes -> pes < 1 || pes > MOST_PES)) {
            throw new ExtensionConfigurationException("@ShmemTest needs one or more job sizes from 1 to " + MOST_PES
                    + ", not pes = " + Arrays.toString(sizes));
        }
        for (java.lang.annotation.Annotation other : method.getAnnotations()) {
            Class<?> kind = other.annotationType();
            if (kind == Test.class
                    || (kind != ShmemTest.class
                            && AnnotationSupport.isAnnotated(kind, TestTemplate.class)
                            && !AnnotationSupport.isAnnotated(kind, ShmemTest.class))) {
                throw new ExtensionConfigurationException("@ShmemTest cannot be combined with @" + kind.getSimpleName()
                        + ": remove that, and loop inside the test if it has several cases");
            }
        }
        Optional<Integer> checkAt = context.getConfigurationParameter(CHECK_AT, Integer::valueOf);
        Optional<Integer> runAt = checkAt.or(() -> context.getConfigurationParameter(RUN_AT, Integer::valueOf));
        if (runAt.isPresent()) {
            return Stream.of(new Size(
                    IntStream.of(sizes)
                            .filter(pes -> pes >= runAt.get())
                            .findFirst()
                            .orElse(sizes[sizes.length - 1]),
                    checkAt.isPresent() || test.check()));
        }
        int limit = Math.max(
                sizes[0],
                context.getConfigurationParameter(UP_TO, Integer::valueOf).orElse(MOST_PES));
        return IntStream.of(sizes).filter(pes -> pes <= limit).mapToObj(pes -> new Size(pes, test.check()));
    }
}
