package org.jshmem.tests.launcher;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jshmem.tests.launcher.Jobs.job;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jshmem.LongArray;
import org.jshmem.Op;
import org.jshmem.Shmem;
import org.jshmem.tests.support.Outcome;
import org.junit.jupiter.api.Test;

/** A JVM that a PE starts with its own options is a job of its own, as one started by plain {@code java} is. */
class ChildJvmTest {
    @Test
    void aChildWithThePesOptionsNeitherJoinsNorHarmsTheJob() {
        Outcome outcome = job("-n 2", Parent.class, "options").run();

        assertThat(outcome.assertHealthy().lines())
                .containsExactlyInAnyOrder("child 0 of 1", "child gave 0", "sum 14", "sum 14");
    }

    @Test
    void aChildWithThePesWholeCommandLineIsRefusedInWords() {
        Outcome outcome = job("-n 2", Parent.class, "everything").run();

        assertThat(outcome.assertStatus(0).lines()).containsExactlyInAnyOrder("child gave 1", "sum 14", "sum 14");
        assertThat(outcome.err()).contains("the program's own main class").hasLineCount(1);
    }

    static final class Parent {
        void main(String[] args) throws IOException, InterruptedException {
            try (Shmem shmem = Shmem.init()) {
                LongArray value = shmem.allocLongs(1);
                if (args[args.length - 1].equals("child")) {
                    System.out.println("child " + shmem.myPe() + " of " + shmem.nPes());
                    return;
                }
                value.set(0, 7);
                if (shmem.myPe() == 1) {
                    Process child = new ProcessBuilder(childCommand(args[0]))
                            .inheritIO()
                            .start();
                    System.out.println("child gave " + child.waitFor());
                }
                System.out.println("sum " + shmem.world().reduce(Op.SUM, value.get(0)));
            }
        }

        private static List<String> childCommand(String copies) throws IOException {
            List<String> command = new ArrayList<>();
            if (copies.equals("options")) {
                command.add(System.getProperty("java.home") + "/bin/java");
                command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
                command.addAll(List.of("-cp", System.getProperty("java.class.path"), Parent.class.getName()));
            } else {
                String words = Files.readString(Path.of("/proc/self/cmdline"));
                command.addAll(List.of(words.substring(0, words.length() - 1).split("\0", -1)));
            }
            command.add("child");
            return command;
        }
    }
}
