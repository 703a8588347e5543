package org.jshmem.tests.conformance;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.jshmem.junit.ShmemTest;

/** As {@link OnEveryJob}, for a test that needs a second PE. */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
@ShmemTest(pes = {2, 5, 8})
@interface WithPeers {}
