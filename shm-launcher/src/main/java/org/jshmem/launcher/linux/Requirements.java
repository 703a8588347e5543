package org.jshmem.launcher.linux;

import java.io.File;
import java.lang.module.ModuleFinder;
import java.util.ArrayList;
import java.util.List;
import org.jshmem.heap.linux.Machine;
import org.jshmem.launcher.exit.StartException;

/** What a job needs of the runtime and of the process's limits, checked before a lack shows as something else. */
public final class Requirements {
    /** The pipes of a PE's output and error. */
    private static final int DESCRIPTORS_PER_PE = 2;

    /** The pipes that the JDK holds while it starts a process. */
    private static final int SPARE_DESCRIPTORS = 12;

    private Requirements() {}

    /** A runtime made by {@code jlink} may have no module but {@code java.base}. */
    public static boolean canLoadModule(String name) {
        return ModuleLayer.boot().findModule(name).isPresent()
                || ModuleFinder.ofSystem().find(name).isPresent();
    }

    /** Refuses the job unless this runtime has the modules that a feature needs. */
    public static void requireModules(String feature, String... names) {
        List<String> missing = new ArrayList<>();
        for (String name : names) {
            if (!canLoadModule(name)) {
                missing.add(name);
            }
        }
        if (!missing.isEmpty()) {
            throw new StartException(feature + " needs the module " + String.join(" and the module ", missing)
                    + ", which the Java in " + System.getProperty("java.home") + " lacks: set JAVA_HOME to a whole JDK,"
                    + " or give jlink --add-modules " + String.join(",", missing));
        }
    }

    /** Refuses the job unless this process may open the pipes of that many PEs. */
    public static void requireDescriptors(int pes) {
        long limit = Machine.current().processLimit("Max open files");
        String[] open = new File("/proc/self/fd").list();
        long needed = (open == null ? limit : open.length) + (long) DESCRIPTORS_PER_PE * pes + SPARE_DESCRIPTORS;
        if (open != null && needed > limit) {
            throw new StartException("a job of " + pes + (pes == 1 ? " PE" : " PEs") + " needs about " + needed
                    + " open files, and the limit is " + limit + ": raise it (ulimit -n), or run fewer PEs");
        }
    }
}
