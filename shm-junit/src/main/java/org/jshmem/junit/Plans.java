package org.jshmem.junit;

import java.io.File;
import java.lang.annotation.Annotation;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.stream.Stream;
import org.jshmem.Shmem;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.io.TempDir;
import org.junit.platform.commons.support.AnnotationSupport;
import org.junit.platform.commons.support.HierarchyTraversalMode;
import org.junit.platform.commons.support.ReflectionSupport;

/** Makes a test's {@link Plan} by JUnit's own rules of order, and refuses what a PE could not do. */
final class Plans {
    private Plans() {}

    static void requireSupported(ExtensionContext context) {
        if (context.getTestInstanceLifecycle().orElse(null) == TestInstance.Lifecycle.PER_CLASS) {
            throw unsupported("a PER_CLASS test instance, since each PE makes its own for each test: use PER_METHOD");
        }
        List<Class<?>> classes = classes(context);
        for (Class<?> type : classes) {
            int enclosing = type == classes.getFirst() ? 0 : 1;
            if (Stream.of(type.getDeclaredConstructors()).noneMatch(c -> c.getParameterCount() == enclosing)) {
                throw unsupported("the constructor parameters of " + type.getName() + ": use a @BeforeEach method");
            }
            if (Stream.of(type.getAnnotations()).anyMatch(Plans::parameterizesClass)) {
                throw unsupported("@ParameterizedClass: loop inside the test");
            }
        }
        Stream.concat(steps(classes, BeforeEach.class).stream(), steps(classes, AfterEach.class).stream())
                .forEach(step -> requireParameters(step.method(), false));
        requireParameters(context.getRequiredTestMethod(), true);
    }

    /** By name, because that annotation's library may be absent. */
    private static boolean parameterizesClass(Annotation annotation) {
        return annotation.annotationType().getName().equals("org.junit.jupiter.params.ParameterizedClass");
    }

    private static void requireParameters(Method method, boolean isTest) {
        for (Parameter parameter : method.getParameters()) {
            Class<?> type = parameter.getType();
            boolean folder = isTest && AnnotationSupport.isAnnotated(parameter, TempDir.class);
            if (type != Shmem.class && type != TestInfo.class && !folder) {
                throw unsupported("the " + type.getSimpleName() + " parameter of " + method.getName()
                        + ": a PE can pass a Shmem, a TestInfo and, to the test method, a @TempDir");
            }
        }
    }

    private static ExtensionConfigurationException unsupported(String what) {
        return new ExtensionConfigurationException("@ShmemTest does not support " + what);
    }

    static Plan of(ExtensionContext context, List<Object> arguments) throws Exception {
        List<Class<?>> classes = classes(context);
        Map<Integer, String> folders = new HashMap<>();
        for (int i = 0; i < arguments.size(); i++) {
            if (arguments.get(i) instanceof Path || arguments.get(i) instanceof File) {
                folders.put(i, arguments.get(i).toString());
            }
        }
        List<Plan.Step> before = steps(classes, BeforeEach.class);
        before.add(step(classes.size() - 1, context.getRequiredTestMethod(), folders));

        Properties system = System.getProperties();
        Map<String, String> properties = new HashMap<>();
        system.stringPropertyNames().forEach(name -> properties.put(name, system.getProperty(name, "")));
        return new Plan(
                classes,
                folderFields(context.getRequiredTestInstances().getAllInstances()),
                before,
                steps(classes, AfterEach.class),
                context.getDisplayName(),
                Set.copyOf(context.getTags()),
                properties);
    }

    private static List<Class<?>> classes(ExtensionContext context) {
        return context.getRequiredTestInstances().getAllInstances().stream()
                .<Class<?>>map(Object::getClass)
                .toList();
    }

    /** Set-up runs from the outside in and from superclass to subclass; tear-down the other way. */
    private static List<Plan.Step> steps(List<Class<?>> classes, Class<? extends Annotation> kind) {
        boolean setUp = kind == BeforeEach.class;
        HierarchyTraversalMode order = setUp ? HierarchyTraversalMode.TOP_DOWN : HierarchyTraversalMode.BOTTOM_UP;
        List<Plan.Step> steps = new ArrayList<>();
        for (int i = 0; i < classes.size(); i++) {
            int instance = setUp ? i : classes.size() - 1 - i;
            for (Method method : AnnotationSupport.findAnnotatedMethods(classes.get(instance), kind, order)) {
                steps.add(step(instance, method, Map.of()));
            }
        }
        return steps;
    }

    private static Plan.Step step(int instance, Method method, Map<Integer, String> folders) {
        return new Plan.Step(
                instance, method.getDeclaringClass(), method.getName(), List.of(method.getParameterTypes()), folders);
    }

    private static List<Plan.Folder> folderFields(List<Object> instances) throws Exception {
        List<Plan.Folder> folders = new ArrayList<>();
        for (int i = 0; i < instances.size(); i++) {
            for (Field field :
                    AnnotationSupport.findAnnotatedFields(instances.get(i).getClass(), TempDir.class)) {
                Object path = ReflectionSupport.tryToReadFieldValue(field, instances.get(i))
                        .get();
                folders.add(new Plan.Folder(i, field.getDeclaringClass(), field.getName(), String.valueOf(path)));
            }
        }
        return folders;
    }
}
