package org.jshmem.launcher.program;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * The ready-made files from which the PEs of the {@code shmemrun} command start faster.
 *
 * @param libraryJar the installation's {@link LibraryJar}
 * @param aotCache the AOT cache for PEs whose class path starts with that jar; null if there is none. A PE whose AOT
 *     cache has been deleted starts without it
 */
public record StartupCaches(Path libraryJar, @Nullable Path aotCache) {}
