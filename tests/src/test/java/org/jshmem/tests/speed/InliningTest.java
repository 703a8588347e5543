package org.jshmem.tests.speed;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.jshmem.DoubleArray;
import org.jshmem.GlobalLongs;
import org.jshmem.LongArray;
import org.jshmem.Mailbox;
import org.jshmem.Shmem;
import org.jshmem.internal.jit.HotMethods;
import org.jshmem.tests.support.Command;
import org.junit.jupiter.api.Test;

/**
 * A loop over any call on an element has one speed in every launch, because the JIT inlines the call whatever the
 * profile says. These tests have the JIT take every call for a rare one, as it does by chance in a slow launch.
 */
class InliningTest {
    private static final List<String> WORST_CASE = List.of(
            "-XX:+UnlockDiagnosticVMOptions",
            "-XX:MinInlineFrequencyRatio=1000000000",
            "-XX:+PrintInlining",
            "-XX:-TieredCompilation",
            "-Xbatch");

    /** What a send does only once for a batch, or more seldom. */
    private static final String SLOW_PATHS =
            ".*(Outbox::(makeRoom|list|reserveAfterFlush)|Endpoint::awaitRoom|Ownership::claim) .*";

    private static final String CLASS_PATH = System.getProperty("java.class.path");

    @Test
    void aLaunchedPeInlinesEveryCall() {
        List<String> options = WORST_CASE.stream().map(option -> "-J" + option).toList();

        assertThat(refused(Command.shmemrun("-n", 1, options, "-cp", CLASS_PATH, Loop.class.getName())))
                .isEmpty();
    }

    @Test
    void soDoesAJvmThatHasNoOptionsForIt() {
        assertThat(refused(java("-ea"))).isEmpty();
    }

    @Test
    void aJvmWithCompileCommandsOfItsOwnKeepsThemAndNeedsTheOptionsThatTheLauncherPrints() {
        String own = "-XX:CompileCommand=dontinline,App::main";
        String printed = Command.shmemrun("--jvm-options").run().assertHealthy().out();

        assertThat(refused(java(own))).anyMatch(line -> line.contains("DoubleArray::get"));
        assertThat(refused(java(own + " " + printed.strip()))).isEmpty();
    }

    @Test
    void aSendLeavesOnlyItsSlowPathsAsCalls() {
        List<String> options = WORST_CASE.stream()
                .map(option -> "-J" + option.replace("+PrintInlining", "CompileCommand=PrintInlining,*::everySend"))
                .toList();

        List<String> decisions = Command.shmemrun("-n", 1, options, "-cp", CLASS_PATH, Sends.class.getName())
                .run()
                .assertStatus(0)
                .lines();

        assertThat(decisions)
                .anyMatch(line -> line.contains("Outbox::commit"))
                .filteredOn(line -> line.matches(".* org\\.jshmem\\..*low call site frequency.*"))
                .allMatch(line -> line.matches(SLOW_PATHS));
    }

    @Test
    void aLoopThatSendsAndFinishesHoldsNoSlowPathInAnyJvm() {
        List<String> options =
                List.of("-XX:+UnlockDiagnosticVMOptions", "-XX:+PrintInlining", "-XX:-TieredCompilation", "-Xbatch");
        List<String> forPes = options.stream().map(option -> "-J" + option).toList();

        for (Command command : List.of(
                Command.shmemrun("-n", 1, forPes, "-cp", CLASS_PATH, Rounds.class.getName()),
                Command.of(Command.JAVA, options, "-cp", CLASS_PATH, Rounds.class.getName()))) {
            assertThat(command.run().assertStatus(0).lines())
                    .filteredOn(line -> line.matches(".*@ \\d+ +\\S*Endpoint::finish .*"))
                    .isNotEmpty()
                    .allMatch(line -> line.contains("disallowed by CompileCommand"));
        }
    }

    /** A JVM passes over a command for a method that has been renamed, and jobs would only be slower. */
    @Test
    void everyMethodThatIsNeverInlinedExists() throws ClassNotFoundException {
        for (String method : HotMethods.NEVER_INLINED) {
            String[] names = method.split("::", -1);
            assertThat(Class.forName(names[0], false, getClass().getClassLoader())
                            .getDeclaredMethods())
                    .as(method)
                    .anyMatch(declared -> declared.getName().equals(names[1]));
        }
    }

    private static Command java(String options) {
        return Command.of(
                Command.JAVA, WORST_CASE, List.of(options.split(" ", -1)), "-cp", CLASS_PATH, Loop.class.getName());
    }

    /** The library's methods that the JIT has left as calls. */
    private static List<String> refused(Command command) {
        List<String> decisions = command.run().assertStatus(0).lines().stream()
                .filter(line -> line.matches(".*@ \\d+ +org\\.jshmem\\.(?!tests|Shmem::).*"))
                .toList();
        assertThat(decisions).anyMatch(line -> line.contains("DoubleArray::get"));
        return decisions.stream()
                .filter(line -> line.contains("low call site frequency"))
                .toList();
    }

    public static final class Sends {
        public static void main(String[] args) {
            try (Shmem shmem = Shmem.init()) {
                Mailbox mailbox = shmem.allocMailbox(_ -> {});
                for (int i = 0; i < 30_000; i++) {
                    everySend(mailbox, i);
                }
                mailbox.free();
            }
        }

        private static void everySend(Mailbox mailbox, long value) {
            mailbox.send(0, value);
            mailbox.trySend(0, value);
        }
    }

    public static final class Rounds {
        public static void main(String[] args) {
            try (Shmem shmem = Shmem.init()) {
                Mailbox mailbox = shmem.allocMailbox(_ -> {});
                for (int i = 0; i < 30_000; i++) {
                    round(mailbox, i);
                }
            }
        }

        private static void round(Mailbox mailbox, long value) {
            mailbox.send(0, value);
            mailbox.finish();
        }
    }

    public static final class Loop {
        public static void main(String[] args) {
            try (Shmem shmem = Shmem.init()) {
                DoubleArray doubles = shmem.allocDoubles(2);
                LongArray longs = shmem.allocLongs(2);
                GlobalLongs global = shmem.allocGlobalLongs(2);
                for (int i = 0; i < 30_000; i++) {
                    everyCall(doubles, longs, global, i & 1);
                }
            }
        }

        private static void everyCall(DoubleArray doubles, LongArray longs, GlobalLongs global, int i) {
            doubles.set(i, doubles.get(i) + 1);
            longs.set((long) i, longs.get((long) i) + 1);
            doubles.on(0).put(i, doubles.on(0).get(i));
            doubles.on(0).atomicAdd(i, 1);
            longs.on(0).atomicSet(i, longs.on(0).atomicFetch(i));
            longs.on(0).atomicXor(i, longs.on(0).atomicSwap(i, 1));
            longs.on(0).atomicMax(i, longs.on(0).atomicCompareSwap(i, 1, 2));
            global.set(i, global.get(i) + global.get((long) i));
            global.atomicAdd(i, 1);
        }
    }
}
