package org.jshmem.junit;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.TestTemplate;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Marks a test method that runs on every PE of a job, once for each job size. It takes the place of {@code @Test}.
 *
 * {@snippet :
 * @ShmemTest(pes = {1, 2, 5})
 * void everyPeIsCounted(Shmem shmem) {
 *     assertEquals(shmem.nPes(), shmem.world().reduce(Op.SUM, 1));
 * }
 * }
 *
 * <p>Each PE is a JVM with the test's class path and system properties, and with assertions enabled. For each test it
 * calls {@link org.jshmem.Shmem#init}, makes an instance of the class, runs the {@code @BeforeEach} methods, the test
 * and the {@code @AfterEach} methods, and closes the library. Those methods may take a {@code Shmem} and a
 * {@code TestInfo}. The test's {@code @TempDir} parameters and fields name one folder for all PEs. {@code @BeforeAll}
 * and {@code @AfterAll} methods and other extensions run in JUnit's own JVM only.
 *
 * <p>The test fails with the exception of the PE that failed first. A class and its {@code @Nested} classes share one
 * job for each size, which is replaced after a failure. The configuration parameter {@code jshmem.junit.jvmOptions}
 * adds options, separated by spaces, to each PE's JVM.
 */
@Documented
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
@Retention(RetentionPolicy.RUNTIME)
@TestTemplate
@ExtendWith(JobSizes.class)
public @interface ShmemTest {
    /** The job sizes, each from 1 to 1,024. More PEs than CPUs is fine. */
    int[] pes() default 2;

    /**
     * Whether to look for data races, as {@code shmemrun --check} does. A race fails the test, with the report as its
     * message. Such tests share jobs of their own.
     */
    boolean check() default false;
}
