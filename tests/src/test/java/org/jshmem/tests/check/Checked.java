package org.jshmem.tests.check;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.jshmem.junit.ShmemTest;

@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
@ShmemTest(pes = Twins.PES, check = true)
@interface Checked {}
