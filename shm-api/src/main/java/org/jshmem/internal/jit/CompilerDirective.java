package org.jshmem.internal.jit;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.management.JMException;
import javax.management.ObjectName;

/**
 * Has a running JVM inline the {@link HotMethods}, as {@code jcmd Compiler.directives_add} would. It serves a JVM that
 * the launcher did not start, and delays that JVM's first {@code init} by about 0.2 s.
 */
public final class CompilerDirective {
    private CompilerDirective() {}

    /** Does nothing if the command line has the options already. A failure costs only speed, so it is no error. */
    public static void add() {
        if (!Boolean.getBoolean(HotMethods.PROPERTY)
                && ModuleLayer.boot().findModule("jdk.management").isPresent()) {
            Management.add();
        }
    }

    /** A class of its own, since a runtime may lack the module. */
    private static final class Management {
        static void add() {
            for (String option : ManagementFactory.getRuntimeMXBean().getInputArguments()) {
                if (option.startsWith("-XX:CompileCommand") || option.startsWith("-XX:CompilerDirectivesFile")) {
                    return; // A directive would overrule the user's own, such as those of JMH.
                }
            }
            String patterns = "\"+" + String.join("\",\"+", HotMethods.PATTERNS) + "\",\"-"
                    + String.join("\",\"-", HotMethods.NEVER_INLINED) + "\"";
            try {
                Path file = Files.createTempFile("jshmem-inline-", ".json");
                try {
                    Files.writeString(file, "{match: \"*.*\", inline: [" + patterns + "]}");
                    ManagementFactory.getPlatformMBeanServer()
                            .invoke(
                                    new ObjectName("com.sun.management:type=DiagnosticCommand"),
                                    "compilerDirectivesAdd",
                                    new Object[] {new String[] {'"' + file.toString() + '"'}},
                                    new String[] {String[].class.getName()});
                } finally {
                    Files.delete(file);
                }
            } catch (IOException | JMException e) {
                // There is no writable folder, or this JVM is not HotSpot. The options of the manual remain.
            }
        }
    }
}
