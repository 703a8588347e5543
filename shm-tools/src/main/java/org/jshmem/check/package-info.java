/**
 * The race checker behind {@code shmemrun --check}. Internal to JShmem.
 *
 * <p>{@link org.jshmem.check.Checking} is the launcher's side. In each PE, {@link org.jshmem.check.Checker} turns the
 * library's calls into accesses and orderings, and {@code Detector} judges them against shadow memory that all PEs
 * share. {@link org.jshmem.check.Instrumenter} supplies the source lines, and the accesses to Java arrays.
 */
@NullMarked
package org.jshmem.check;

import org.jspecify.annotations.NullMarked;
