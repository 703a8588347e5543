package org.jshmem.junit;

import java.io.Serializable;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.platform.commons.support.ReflectionSupport;

/**
 * What each PE is to do for one test.
 *
 * @param classes the test's class, after those that enclose it
 * @param folders the {@code @TempDir} fields
 * @param before the {@code @BeforeEach} methods and then the test; the first to fail skips the rest
 * @param after the {@code @AfterEach} methods, which all run
 * @param properties the system properties of JUnit's JVM
 */
record Plan(
        List<Class<?>> classes,
        List<Folder> folders,
        List<Step> before,
        List<Step> after,
        String displayName,
        Set<String> tags,
        Map<String, String> properties)
        implements Serializable {

    /**
     * A call of a method.
     *
     * @param instance the index in {@code classes} of its receiver
     * @param folders the paths of its {@code @TempDir} parameters, by position
     */
    record Step(int instance, Class<?> owner, String name, List<Class<?>> parameters, Map<Integer, String> folders)
            implements Serializable {
        Method method() {
            return ReflectionSupport.findMethod(owner, name, parameters.toArray(Class<?>[]::new))
                    .orElseThrow();
        }
    }

    record Folder(int instance, Class<?> owner, String field, String path) implements Serializable {}
}
