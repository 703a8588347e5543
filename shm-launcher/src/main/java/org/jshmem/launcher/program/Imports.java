package org.jshmem.launcher.program;

/**
 * What a program uses that a PE gets only on demand.
 *
 * @param hasMainClass whether the main class is on the class path at all
 * @param slf4j whether it needs our SLF4J API, having no copy of its own
 * @param vectorApi whether it needs the module {@code jdk.incubator.vector}
 */
record Imports(boolean hasMainClass, boolean slf4j, boolean vectorApi) {}
