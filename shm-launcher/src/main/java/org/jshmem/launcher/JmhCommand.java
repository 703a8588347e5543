package org.jshmem.launcher;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jshmem.launcher.exit.StartException;
import org.jshmem.launcher.program.JvmRequest;
import org.jshmem.launcher.program.Library;
import org.jshmem.launcher.program.PeCommand;

/** {@code shmemrun} on a jar of JMH benchmarks. The package {@code org.jshmem.launcher.jmh} draws the processes. */
final class JmhCommand {
    /** By name, because these classes need JMH, which the launcher does not have. */
    private static final String MAIN = "org.jshmem.launcher.jmh.JmhMain";

    private static final String FORK = "org.jshmem.launcher.jmh.JmhFork";

    /** JMH uses {@code sun.misc.Unsafe}, and every JVM would warn of that. */
    private static final String ALLOW_UNSAFE = "--sun-misc-unsafe-memory-access=allow";

    private JmhCommand() {}

    /**
     * Runs JMH to its end, and returns its status.
     *
     * @param classPath the benchmarks, and JMH itself
     * @param options the words of {@code shmemrun}'s own options, which each fork's job gets
     * @param request the program as the command line gives it; its arguments are JMH's
     */
    static int run(String classPath, List<String> options, JvmRequest request) throws InterruptedException {
        Path library = AotCache.libraryJar();
        List<String> guard = PeCommand.dieWithParentPrefix();
        List<String> fork = new ArrayList<>(guard);
        fork.add(library.resolveSibling("../../bin/shmemrun").normalize().toString());
        fork.addAll(options);
        fork.addAll(List.of("-cp", classPath, FORK));

        List<String> command = new ArrayList<>(guard);
        command.addAll(List.of(Library.java(), ALLOW_UNSAFE, "-cp", library + ":" + classPath, MAIN));
        command.add(Integer.toString(fork.size()));
        command.addAll(fork);
        command.addAll(request.arguments());
        ProcessBuilder builder = new ProcessBuilder(command).inheritIO();
        request.applyVariables(builder.environment());
        try {
            Process jmh = builder.start();
            Runtime.getRuntime().addShutdownHook(new Thread(() -> {
                List<ProcessHandle> forks = jmh.children().toList();
                jmh.destroy(); // First, or JMH would start the next fork.
                forks.forEach(ProcessHandle::destroy);
            }));
            return jmh.waitFor();
        } catch (IOException e) {
            throw new StartException("cannot start JMH: " + e.getMessage(), e);
        }
    }

    /** If this job is one of JMH's forks, gives its PEs the JVM options of the fork's command line. */
    static void configureFork(Section section, JobBuilder job) {
        if (section.program().spec.name().equals(FORK)) {
            List<String> words = section.arguments();
            job.jvmOptions(ALLOW_UNSAFE);
            job.jvmOptions(words.subList(1, words.lastIndexOf("-cp")).toArray(new String[0]));
        }
    }
}
