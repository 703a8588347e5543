package org.jshmem.bench.jmh;

import java.util.Arrays;
import java.util.List;
import org.jshmem.launcher.Job;
import org.jshmem.launcher.Program;

/**
 * Turns the JVM that JMH forks into a job of two PEs.
 *
 * <p>JMH runs {@code java OPTIONS -cp PATH MAIN ARGUMENTS}. With {@link #prefix} as the first options, the rest of
 * that line becomes this class's arguments, and it starts the PEs with them.
 */
final class Fork {
    private static final String ALLOW_UNSAFE = "--sun-misc-unsafe-memory-access=allow";

    private Fork() {}

    static List<String> prefix() {
        return List.of(
                "-XX:TieredStopAtLevel=1",
                "--enable-native-access=ALL-UNNAMED",
                ALLOW_UNSAFE,
                "-cp",
                System.getProperty("java.class.path"),
                Fork.class.getName());
    }

    public static void main(String[] args) throws InterruptedException {
        int classPath = List.of(args).lastIndexOf("-cp");
        int status;
        try (Job job = Job.builder(Program.mainClass(args[classPath + 1], ForkPe.class.getName()))
                .pes(2)
                .bindToCores(Runtime.getRuntime().availableProcessors() >= 2)
                .jvmOptions(ALLOW_UNSAFE)
                .jvmOptions(Arrays.copyOf(args, classPath))
                .arguments(Arrays.copyOfRange(args, classPath + 2, args.length))
                .start()) {
            status = job.waitFor().status();
        }
        System.exit(status);
    }
}
