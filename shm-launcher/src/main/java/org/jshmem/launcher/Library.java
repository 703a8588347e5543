package org.jshmem.launcher;

import java.net.URISyntaxException;
import java.nio.file.Path;
import java.security.CodeSource;
import java.util.LinkedHashSet;
import java.util.Set;
import net.openhft.chronicle.core.util.Histogram;
import org.jshmem.Shmem;
import org.jshmem.atomics.WaitReport;
import org.jshmem.heap.job.JobFile;
import org.jshmem.profile.Profiling;
import org.slf4j.Logger;

/** Where this JVM found the library, be it in jars or in folders of classes. The PEs use the same copy. */
final class Library {
    private Library() {}

    /** What a program compiles against, and runs with under plain {@code java}. */
    static String classPath() {
        return locate(Shmem.class, WaitReport.class, JobFile.class, Logger.class);
    }

    /** The start of a PE's class path, which is all that the AOT cache holds. */
    static String beforeProgram() {
        return locate(Shmem.class, WaitReport.class, JobFile.class, Boot.class);
    }

    /** The end of it: ahead of the program, our SLF4J API would turn off the logging of one that uses 1.7. */
    static String afterProgram(boolean profiled) {
        return profiled ? locate(Logger.class, Profiling.class, Histogram.class) : locate(Logger.class);
    }

    static String java() {
        return Path.of(System.getProperty("java.home"), "bin", "java").toString();
    }

    private static String locate(Class<?>... types) {
        Set<String> places = new LinkedHashSet<>();
        for (Class<?> type : types) {
            CodeSource source = type.getProtectionDomain().getCodeSource();
            if (source == null || !source.getLocation().getProtocol().equals("file")) {
                throw new LaunchException(type + " comes from no jar or folder that PEs could load it from: put the"
                        + " JShmem jars on the class path");
            }
            try {
                places.add(Path.of(source.getLocation().toURI()).toString());
            } catch (URISyntaxException e) {
                places.add(source.getLocation().getPath()); // Some class loaders leave spaces unescaped.
            }
        }
        return String.join(":", places);
    }
}
