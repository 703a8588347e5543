package org.jshmem.junit;

import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Passes JaCoCo's agent on to the PEs. Each then appends to the file of JUnit's JVM, under JaCoCo's own lock. */
final class Coverage {
    /** Maven's jar is org.jacoco.agent-VERSION-runtime.jar, and Gradle's is jacocoagent.jar. */
    private static final Pattern AGENT = Pattern.compile("(?s)-javaagent:[^=]*jacoco[^=/]*(=.*)?");

    /** JUnit's JVM, which ends last, would overwrite the PEs' data; or the PEs would fight over a port. */
    private static final Pattern UNSHARED = Pattern.compile("[=,](append=false|output=(?!file)\\w+)");

    /** Worked out once, so that a warning is given once. */
    static final List<String> JVM_OPTIONS = ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
            .filter(AGENT.asMatchPredicate())
            .filter(agent -> canBeShared(agent) && !isInEnvironment(agent))
            .toList();

    private Coverage() {}

    private static boolean canBeShared(String agent) {
        Matcher option = UNSHARED.matcher(agent);
        if (!option.find()) {
            return true;
        }
        System.err.println("jshmem: JaCoCo's option " + option.group(1) + " leaves what the PEs of a @ShmemTest run out"
                + " of the coverage. Remove it to have them counted");
        return false;
    }

    /** The PEs inherit these variables, and a JVM cannot load the agent twice. */
    private static boolean isInEnvironment(String agent) {
        return Stream.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS")
                .anyMatch(name -> System.getenv().getOrDefault(name, "").contains(agent));
    }
}
