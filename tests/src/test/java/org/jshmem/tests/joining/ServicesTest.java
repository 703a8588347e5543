package org.jshmem.tests.joining;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jshmem.Mailbox;
import org.jshmem.Shmem;
import org.jshmem.tests.support.Command;
import org.jshmem.tests.support.Running;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Three programs, each started in its own way, as one job. */
class ServicesTest {
    private static final long NUMBERS = 20_000;
    private static final String DEBUGGABLE =
            "-agentlib:jdwp=transport=dt_socket,server=y,suspend=y,address=127.0.0.1:0";

    @RegisterExtension
    final Jvms jvms = new Jvms();

    @Test
    void aFeedAConsumerAtABreakpointAndASpringBootJarExchangeMessages() throws IOException {
        Path jar = Command.ROOT.resolve("tests/spring-boot/target/app-boot.jar");
        Running spring = jvms.start(2, 3, Command.of(Command.JAVA, Jvms.QUICK_START, "-jar", jar, "consume"));
        Running debugged = jvms.start(1, 3, Command.of(Jvms.words(List.of(DEBUGGABLE), Consumer.class)));
        Running feed = jvms.start(Jvms.java(Feed.class, jvms.name));
        Running debugger = attachTo(debugged);

        debugger.type("stop in " + Consumer.class.getName() + ".answer\nrun\n");
        debugger.until("the breakpoint", () -> debugger.out().contains("Breakpoint hit"));
        // The feed then waits long for a JVM whose threads all stand still, and must not take it for dead.
        feed.until(
                "a long wait",
                () -> Command.shmemrun("--status", feed.pid())
                        .run()
                        .out()
                        .matches("(?s).*PE 0: [^\n]* for [1-9][0-9]*\\.[0-9] s .*"));
        debugger.type("clear " + Consumer.class.getName() + ".answer\ncont\n");

        long squares = NUMBERS * (NUMBERS + 1) * (2 * NUMBERS + 1) / 6;
        long sum = NUMBERS * (NUMBERS + 1) / 2;
        assertThat(feed.await().assertHealthy().lines()).containsExactly("[0, " + -sum + ", " + squares + "]");
        debugged.await().assertHealthy();
        spring.await().assertHealthy();
    }

    private Running attachTo(Running debugged) {
        Pattern listening = Pattern.compile("address: (\\d+)\\R");
        debugged.until("its port", () -> listening.matcher(debugged.out()).find());
        Matcher port = listening.matcher(debugged.out());
        assertThat(port.find()).isTrue();
        Running debugger =
                jvms.start(Command.of(Command.JAVA.resolveSibling("jdb"), "-attach", "127.0.0.1:" + port.group(1))
                        .interactive());
        debugger.until("its prompt", () -> debugger.out().contains("main[1]"));
        return debugger;
    }

    static final class Feed {
        void main(String[] args) {
            try (Shmem shmem = Shmem.join(args[0], 0, 3)) {
                long[] answers = new long[3];
                Mailbox mailbox = shmem.allocMailbox(message -> answers[message.source()] += message.getLong());
                for (long number = 1; number <= NUMBERS; number++) {
                    mailbox.send(1, number);
                    mailbox.send(2, number);
                }
                mailbox.free();
                IO.println(Arrays.toString(answers));
            }
        }
    }

    static final class Consumer {
        void main() {
            try (Shmem shmem = Shmem.init()) {
                shmem.allocMailbox(Consumer::answer).free();
            }
        }

        private static void answer(Mailbox.Message message) {
            message.mailbox().send(message.source(), -message.getLong());
        }
    }
}
