/** Runs JUnit 5 test methods on real PE processes: see {@link org.jshmem.junit.ShmemTest}. */
@NullMarked
package org.jshmem.junit;

import org.jspecify.annotations.NullMarked;
