package org.jshmem.launcher.program;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** What earlier jobs have left for later ones to start faster. Each method returns null if there is nothing. */
public interface StartupCaches {
    /** A copy of the {@link LibraryJar}. */
    @Nullable
    Path libraryJar();

    /** The AOT cache for PEs whose class path starts with that jar. */
    @Nullable
    Path forPes(boolean vectorApi);

    /** Where {@link ImportsCache} may keep its files. */
    Path importsFolder();
}
