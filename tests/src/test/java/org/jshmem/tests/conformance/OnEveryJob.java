package org.jshmem.tests.conformance;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.jshmem.junit.ShmemTest;

/** One PE, two, an odd number, and more than most build machines have CPUs. */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
@ShmemTest(pes = {1, 2, 5, 8})
@interface OnEveryJob {}
