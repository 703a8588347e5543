package org.jshmem.junit;

import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import org.jshmem.Shmem;
import org.jshmem.internal.mailbox.Mailboxes;
import org.jshmem.internal.observer.Findings;
import org.opentest4j.TestAbortedException;

/**
 * The program of a test job. It starts no thread, and runs the tests on the main one, so that the library can prove a
 * deadlock in a test as in any program.
 */
final class PeMain {
    private PeMain() {}

    /** The argument is the path of the socket. */
    public static void main(String[] args) throws IOException {
        Properties own = (Properties) System.getProperties().clone();
        int pe;
        try (Shmem shmem = Shmem.init()) {
            pe = shmem.myPe();
        }
        try (Wire wire = new Wire(SocketChannel.open(UnixDomainSocketAddress.of(args[0])))) {
            while (tell(wire, new Message.Ready(pe, !Shmem.isInitialized()))) {
                Optional<Plan> plan = wire.receive(Plan.class);
                if (plan.isEmpty()) {
                    break;
                }
                adopt(plan.get().properties(), own);
                new PeTest(plan.get(), thrown -> tell(wire, problem(pe, thrown))).run();
                String lost = Mailboxes.takeLossReport();
                if (lost != null) {
                    tell(wire, problem(pe, new LostMessagesError(lost)));
                }
                List<String> races = Findings.take();
                if (!races.isEmpty()) {
                    tell(wire, problem(pe, new AssertionError(String.join("\n", races))));
                }
            }
        }
        System.exit(0); // A test may have left a thread running.
    }

    /** Leaves the properties alone that describe this JVM and its place in the job. */
    private static void adopt(Map<String, String> properties, Properties own) {
        Properties merged = new Properties();
        merged.putAll(properties);
        merged.putAll(own);
        System.setProperties(merged);
    }

    /** False if JUnit no longer listens. */
    private static boolean tell(Wire wire, Message message) {
        System.out.flush();
        System.err.flush();
        Thread.interrupted(); // A flag that a test has left set would close the socket.
        try {
            wire.send(message);
            return true;
        } catch (IOException e) {
            return false;
        }
    }

    private static Message.Problem problem(int pe, Throwable thrown) {
        long at = System.nanoTime();
        return new Message.Problem(pe, at, Wire.canCarry(thrown) ? thrown : likeness(thrown, 10));
    }

    private static Throwable likeness(Throwable thrown, int depth) {
        Throwable cause = thrown.getCause() == null || depth == 0 ? null : likeness(thrown.getCause(), depth - 1);
        Throwable likeness = switch (thrown) {
            case AssertionError _ -> new AssertionError(thrown.toString(), cause);
            case TestAbortedException _ -> new TestAbortedException(thrown.toString(), cause);
            default -> new RuntimeException(thrown.toString(), cause);
        };
        likeness.setStackTrace(thrown.getStackTrace());
        return likeness;
    }
}
