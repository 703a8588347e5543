package org.jshmem.junit;

import java.io.File;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jshmem.Shmem;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.function.Executable;
import org.junit.platform.commons.support.ReflectionSupport;

/** One test on one PE. A failure is told at once, before tear-down or closing can make other PEs fail too. */
final class PeTest implements TestInfo {
    private final Plan plan;
    private final Consumer<Throwable> failures;
    private final List<Object> instances = new ArrayList<>();

    PeTest(Plan plan, Consumer<Throwable> failures) {
        this.plan = plan;
        this.failures = failures;
    }

    void run() {
        try (Shmem shmem = Shmem.init()) {
            if (attempt(this::instantiate)) {
                for (Plan.Step step : plan.before()) {
                    if (!attempt(() -> invoke(step, shmem))) {
                        break;
                    }
                }
                plan.after().forEach(step -> attempt(() -> invoke(step, shmem)));
            }
        }
    }

    private boolean attempt(Executable work) {
        try {
            work.execute();
            return true;
        } catch (Throwable thrown) {
            failures.accept(thrown);
            return false;
        }
    }

    private void instantiate() throws ReflectiveOperationException {
        for (Class<?> type : plan.classes()) {
            instances.add(
                    instances.isEmpty() ? ReflectionSupport.newInstance(type) : newInner(type, instances.getLast()));
        }
        for (Plan.Folder folder : plan.folders()) {
            Field field = folder.owner().getDeclaredField(folder.field());
            field.setAccessible(true);
            field.set(instances.get(folder.instance()), folder(field.getType(), folder.path()));
        }
    }

    /** The outer instance may be of a subclass of the class that encloses this one. */
    private static Object newInner(Class<?> type, Object outer) throws ReflectiveOperationException {
        Constructor<?> constructor = type.getDeclaredConstructor(type.getEnclosingClass());
        constructor.setAccessible(true);
        return constructor.newInstance(outer);
    }

    private void invoke(Plan.Step step, Shmem shmem) {
        Object[] arguments = new Object[step.parameters().size()];
        for (int i = 0; i < arguments.length; i++) {
            Class<?> type = step.parameters().get(i);
            String path = step.folders().get(i);
            arguments[i] = path != null ? folder(type, path) : type == Shmem.class ? shmem : this;
        }
        ReflectionSupport.invokeMethod(step.method(), instances.get(step.instance()), arguments);
    }

    private static Object folder(Class<?> type, String path) {
        return type == File.class ? new File(path) : Path.of(path);
    }

    @Override
    public String getDisplayName() {
        return plan.displayName();
    }

    @Override
    public Set<String> getTags() {
        return plan.tags();
    }

    @Override
    public Optional<Class<?>> getTestClass() {
        return Optional.of(plan.classes().getLast());
    }

    @Override
    public Optional<Method> getTestMethod() {
        return Optional.of(plan.before().getLast().method());
    }
}
