package org.jshmem.tests.junit;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jshmem.Op;
import org.jshmem.Shmem;
import org.jshmem.junit.ShmemTest;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Test classes as users write them, most of which are meant to fail. {@link ShmemTestTest} runs them. */
final class Fixtures {
    private Fixtures() {}

    /** Each PE notes its process before each test, so that sharing, restarts and left-overs can be seen. */
    @TestMethodOrder(MethodOrderer.OrderAnnotation.class)
    abstract static class Recording {
        static final String FOLDER_PROPERTY = "fixtures.folder";

        @BeforeEach
        void noteProcess(Shmem shmem, TestInfo test) throws IOException {
            String name = test.getTestMethod().orElseThrow().getName() + "-" + shmem.nPes() + "-" + shmem.myPe();
            Files.writeString(
                    Path.of(System.getProperty(FOLDER_PROPERTY), name),
                    "" + ProcessHandle.current().pid());
            shmem.barrierAll();
        }
    }

    static class Failing extends Recording {
        @Order(1)
        @ShmemTest(pes = 3)
        void assertionOnOnePe(Shmem shmem) {
            assertEquals(0, shmem.myPe() % 2, "parity");
            shmem.barrierAll();
        }

        @Order(Integer.MAX_VALUE)
        @ShmemTest(pes = 2)
        void forgottenFinish(Shmem shmem) {
            shmem.allocMailbox(_ -> {}).send(shmem.myPe(), 0);
        }

        @Order(2)
        @ShmemTest(pes = 3)
        void passesAfterAFailure(Shmem shmem) {
            assertEquals(3, shmem.world().reduce(Op.SUM, 1));
        }

        @Order(3)
        @ShmemTest(pes = 3)
        void assumptionOnAll() {
            assumeTrue(false, "not today");
        }

        @Order(4)
        @ShmemTest(pes = 3)
        void assumptionOnOnePe(Shmem shmem) {
            assumeTrue(shmem.myPe() != 2, "not here");
            shmem.barrierAll();
        }

        @Order(5)
        @ShmemTest
        void failureAfterItsOwnFollowOn(Shmem shmem) throws InterruptedException {
            if (shmem.myPe() == 1) {
                shmem.close();
                Thread.sleep(600);
                throw new Unserializable();
            }
            shmem.barrierAll();
        }

        @Order(6)
        @ShmemTest
        void javaAssertWhileAPeerSleeps(Shmem shmem) throws InterruptedException {
            assert shmem.myPe() == 1 : "assertions are on";
            Thread.sleep(Long.MAX_VALUE);
        }

        @Order(7)
        @ShmemTest
        void skippedBarrier(Shmem shmem) {
            if (shmem.myPe() == 0) {
                shmem.barrierAll();
            }
        }

        @Order(9)
        @ShmemTest(pes = 1)
        @Timeout(value = 1, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
        void tooSlowOnAThreadOfItsOwn() throws InterruptedException {
            Thread.sleep(Long.MAX_VALUE);
        }

        @Order(10)
        @ShmemTest
        void dies(Shmem shmem) {
            if (shmem.myPe() == 1) {
                Runtime.getRuntime().halt(42);
            }
            shmem.barrierAll();
        }

        @Order(11)
        @ShmemTest(pes = 1)
        void exitsWithZero(Shmem shmem) {
            shmem.globalExit(0);
        }

        @Order(12)
        @ShmemTest(pes = 1)
        void leavesAHandleOpen() {
            assertEquals(1, Shmem.init().allocLongs(1).length());
        }

        @Order(13)
        @ShmemTest(pes = 1)
        void startsAfresh(Shmem shmem) {
            assertEquals(0, shmem.heapUsed());
        }
    }

    /** The first test has JUnit's default timeout, which the caller sets to suit the machine. */
    static class Slow extends Recording {
        @Order(1)
        @ShmemTest
        void tooSlow(Shmem shmem) throws InterruptedException {
            Thread.sleep(shmem.myPe() == 0 ? Long.MAX_VALUE : 0);
            shmem.barrierAll();
        }

        @Order(2)
        @ShmemTest
        @Timeout(120)
        void passesAfterATimeout(Shmem shmem) {
            assertEquals(2, shmem.world().reduce(Op.SUM, 1));
        }
    }

    @SuppressWarnings("serial")
    static final class Unserializable extends RuntimeException {
        final Object field = new Object();

        Unserializable() {
            super("the real cause");
        }
    }

    abstract static class Base extends Recording {
        final List<String> calls = new ArrayList<>();

        @BeforeEach
        void baseBefore() {
            calls.add("baseBefore");
        }

        @AfterEach
        void baseAfter(Shmem shmem, TestInfo test) {
            shmem.printf("%s, %s: %s", test.getTestMethod().orElseThrow().getName(), test.getDisplayName(), calls);
        }
    }

    static class Lifecycle extends Base {
        @TempDir
        Path field;

        @BeforeAll
        static void setProperty() {
            System.setProperty("fixtures.late", "a b é");
        }

        @AfterAll
        static void clearProperty() {
            System.clearProperty("fixtures.late");
        }

        @BeforeEach
        void before() {
            calls.add("before");
        }

        @AfterEach
        void after(Shmem shmem) {
            shmem.barrierAll();
            calls.add("after");
        }

        @ShmemTest(pes = {1, 2})
        void outer(@TempDir File parameter, Shmem shmem) throws IOException {
            calls.add("outer");
            Files.createFile(field.resolve("pe" + shmem.myPe()));
            shmem.barrierAll();
            assertEquals(shmem.nPes(), field.toFile().list().length);
            assertTrue(parameter.isDirectory());
            assertEquals("a b é", System.getProperty("fixtures.late"));
            assertEquals("given", System.getProperty("fixtures.option"));
            assertEquals("main", Thread.currentThread().getName());
            System.err.println("to standard error");
            Thread.currentThread().interrupt();
        }

        @Nested
        class Inner {
            @BeforeEach
            void innerBefore() {
                calls.add("innerBefore");
            }

            @AfterEach
            void innerAfter() {
                calls.add("innerAfter");
            }

            @ShmemTest
            void inner() {
                calls.add("inner");
            }
        }
    }

    static class BrokenSetUp extends Base {
        @BeforeEach
        void fail() {
            throw new IllegalStateException("set-up failed");
        }

        @AfterEach
        void failToo() {
            throw new IllegalStateException("tear-down failed");
        }

        @ShmemTest(pes = 1)
        void neverRuns() {
            calls.add("neverRuns");
        }
    }

    static class Unsupported {
        @ShmemTest(pes = {})
        void noSize() {}

        @ShmemTest(pes = {2, 0})
        void badSize() {}

        @ShmemTest
        void strangeParameter(String text) {}

        @ShmemTest
        @RepeatedTest(2)
        void repeated() {}

        @Nested
        @TestInstance(TestInstance.Lifecycle.PER_CLASS)
        class PerClass {
            @ShmemTest
            void perClass() {}
        }

        @Nested
        class Constructed {
            Constructed(TestInfo test) {}

            @ShmemTest
            void constructed() {}
        }
    }
}
