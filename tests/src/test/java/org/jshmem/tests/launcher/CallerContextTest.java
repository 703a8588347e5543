package org.jshmem.tests.launcher;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jshmem.tests.launcher.Jobs.awaitReady;
import static org.jshmem.tests.launcher.Jobs.count;
import static org.jshmem.tests.launcher.Jobs.job;
import static org.jshmem.tests.launcher.Jobs.words;
import static org.jshmem.tests.support.Command.bash;

import java.io.FileInputStream;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import org.jshmem.Shmem;
import org.jshmem.tests.support.Command;
import org.jshmem.tests.support.Outcome;
import org.jshmem.tests.support.Running;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What {@code java} would inherit from its caller reaches the PEs: variables, descriptors and signals. */
class CallerContextTest {
    @TempDir
    Path folder;

    @Test
    void aPeHasTheSameVariablesAsJava() {
        String script = """
                exec env -i "PATH=$PATH" "HOME=$HOME" "JAVA_HOME=$JAVA_HOME" "XDG_CACHE_HOME=$XDG_CACHE_HOME" \\
                    "JSHMEM_TEST_MARK=$JSHMEM_TEST_MARK" spring.profiles.active=prod 'my-name=a b=é' 1st= IFS=: \\
                    OPTIND=7 PWD=/nowhere OLDPWD=/gone jshmem_path=mine 'BASH_FUNC_module%%=() { :
                }' RAW=$'\\xff' "big.1=$1" "big.2=$1" JDK_JAVA_OPTIONS=-Dx=1 LC_ALL=C.UTF-8 "${@:2}"
                """;
        String big = "x".repeat(70_000);

        Outcome java = bash(script, big, Command.JAVA, words(Variables.class)).run();
        Outcome job = bash(script, big, Command.SHMEMRUN, "-n", 1, words(Variables.class))
                .run();

        assertThat(java.assertStatus(0).lines()).contains("spring.profiles.active=prod", "PWD=/nowhere");
        assertThat(job.assertStatus(0).lines()).isEqualTo(java.lines());
    }

    /** Prints each byte as a character of its own. It leaves out the mark, which differs for each command. */
    static final class Variables {
        void main() throws IOException {
            String all = Files.readString(Path.of("/proc/self/environ"), StandardCharsets.ISO_8859_1);
            Arrays.stream(all.split("\0", -1))
                    .filter(entry -> !entry.startsWith("JSHMEM_TEST_MARK="))
                    .sorted()
                    .forEach(System.out::println);
        }
    }

    @Test
    void everyPeReadsTheFileBehindADescriptorHoweverItIsNamed() throws IOException {
        Path data = Files.writeString(folder.resolve("data"), "alpha");

        Outcome outcome = bash(
                        "DATA=/dev/fd/3 \"$SHMEMRUN\" -n 3 -Ddata=/dev/fd/4 \"${@:2}\" /dev/fd/3 --in=/proc/self/fd/12"
                                + " 3<\"$1\" 4<\"$1\" 12<\"$1\"",
                        data,
                        words(Cat.class))
                .run();

        assertThat(outcome.assertHealthy().lines()).hasSize(3 * 4).containsOnly("alpha");
    }

    @Test
    void onePeReadsAProcessSubstitution() {
        Outcome outcome = bash("\"$SHMEMRUN\" -n 1 \"$@\" <(printf alpha)", words(Cat.class))
                .run();

        assertThat(outcome.assertHealthy().lines()).containsExactly("alpha");
    }

    @Test
    void aPipeThatSeveralPesWouldShareIsRefused() {
        Outcome outcome = bash("\"$SHMEMRUN\" -n 2 \"$@\" <(printf alpha)", words(Cat.class))
                .run();

        assertThat(outcome.assertStatus(2).err())
                .contains("/dev/fd/", "pipe", "standard input")
                .hasLineCount(1);
        assertThat(outcome.out()).isEmpty();
    }

    static final class Cat {
        void main(String[] args) throws IOException {
            for (String argument : args) {
                print(argument.replace("--in=", ""));
            }
            if (System.getProperty("data") != null) {
                print(System.getProperty("data"));
                print(System.getenv("DATA"));
            }
        }

        private static void print(String name) throws IOException {
            try (var in = new FileInputStream(name)) {
                in.transferTo(System.out);
            }
            System.out.println();
        }
    }

    @Test
    void allPesWriteToAProcessSubstitutionAndOtherWordsStayAsTheyAre() {
        List<String> others = List.of("/dev/fd/3", "/dev/fd/1", "/tmp/dev/fd/9", "/dev/fd/9x");

        Outcome outcome = bash(
                        "exec 9> >(cat); \"$SHMEMRUN\" -n 2 \"$@\" 3<&-; exec 9>&-; wait $!",
                        words(Append.class),
                        "/dev/fd/9",
                        others)
                .run();

        assertThat(outcome.assertHealthy().lines()).containsExactly(others.toString(), others.toString());
    }

    static final class Append {
        void main(String[] args) throws IOException {
            Files.writeString(
                    Path.of(args[0]), List.of(args).subList(1, args.length) + "\n", StandardOpenOption.APPEND);
        }
    }

    @Test
    void aBatchSystemsWarningsReachEveryPeAndTheJobGoesOn() throws IOException {
        List<String> signals = List.of("USR1", "ALRM", "URG", "XCPU");
        try (Running job =
                job("-n 3", Warned.class, signals.toArray()).interactive().start()) {
            awaitReady(job, 3);
            for (String signal : signals) {
                job.signal(signal, job.pid());
                job.until(signal + " on every PE", () -> count(job.out(), "got SIG" + signal) == 3);
            }
            job.type("\n");

            job.await().assertHealthy();
        }
    }

    @Test
    void aWarningThatThePesDoNotCatchEndsTheJobWithAReport() {
        try (Running job = job("-n 2", Warned.class).interactive().start()) {
            awaitReady(job, 2);
            job.signal("USR1", job.pid());

            assertThat(job.await(Running.PROMPTLY).assertStatus(138).err()).contains("SIGUSR1");
        }
    }

    /** Catches the signals that it is given, until PE 0 has read a line. */
    static final class Warned {
        void main(String[] names) throws ReflectiveOperationException {
            Class<?> signal = Class.forName("sun.misc.Signal");
            Class<?> handlerType = Class.forName("sun.misc.SignalHandler");
            Object handler =
                    Proxy.newProxyInstance(getClass().getClassLoader(), new Class<?>[] {handlerType}, (_, _, got) -> {
                        System.out.println("got " + got[0]);
                        return null;
                    });
            for (String name : names) {
                signal.getMethod("handle", signal, handlerType)
                        .invoke(null, signal.getConstructor(String.class).newInstance(name), handler);
            }
            try (Shmem shmem = Shmem.init()) {
                Programs.ready(shmem);
                IO.readln();
                shmem.barrierAll();
            }
        }
    }
}
