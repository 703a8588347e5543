package org.jshmem.junit;

import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jshmem.launcher.Job;
import org.jshmem.launcher.JobBuilder;
import org.jshmem.launcher.JobResult;

/** A job of {@link PeMain}s, which runs one test after another. */
final class TestJob implements AutoCloseable {
    /** How long the other PEs get to finish, and to tear down, once one has failed. */
    private static final Duration AFTER_FAILURE = Duration.ofSeconds(2);

    private static final Duration TO_EXIT = Duration.ofSeconds(5);
    private static final long POLL_MILLIS = 50;

    /** A socket's path has 108 bytes at most. */
    private static final int LONGEST_SOCKET_PARENT = 50;

    private final Job job;
    private final int pes;
    private final boolean check;
    private final List<Wire> wires = new CopyOnWriteArrayList<>();
    private final BlockingQueue<Message> messages = new LinkedBlockingQueue<>();
    private volatile boolean reusable;

    private TestJob(Job job, int pes, boolean check) {
        this.job = job;
        this.pes = pes;
        this.check = check;
    }

    /** Returns once every PE is ready. By then the socket has no name, so nothing can be left behind. */
    static TestJob start(JobBuilder builder, int pes, boolean check) throws IOException, InterruptedException {
        if (check) {
            builder.check();
        }
        String temporary = System.getProperty("java.io.tmpdir", "/tmp");
        Path parent = Path.of(temporary).toAbsolutePath();
        Path folder = Files.createTempDirectory(
                parent.toString().length() > LONGEST_SOCKET_PARENT ? Path.of("/tmp") : parent, "jshmem-junit");
        Path socket = folder.resolve("socket");
        try (ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
            server.bind(UnixDomainSocketAddress.of(socket), pes).configureBlocking(false);
            TestJob started =
                    new TestJob(builder.pes(pes).arguments(socket.toString()).start(), pes, check);
            try {
                started.connect(server);
            } finally {
                if (!started.reusable) {
                    started.close();
                }
            }
            return started;
        } finally {
            Files.deleteIfExists(socket);
            Files.delete(folder);
        }
    }

    private void connect(ServerSocketChannel server) throws IOException, InterruptedException {
        while (wires.size() < pes) {
            SocketChannel channel = server.accept();
            if (channel != null) {
                Wire wire = new Wire(channel);
                wires.add(wire);
                int pe = wire.receive(Message.class).map(Message::pe).orElse(-1);
                Thread.ofPlatform().name("jshmem-junit").daemon().start(() -> listen(wire, pe));
            } else if (job.waitFor(Duration.ofMillis(10)).isPresent()) {
                throw new IllegalStateException("the test's " + pes + " PEs could not start" + ending());
            }
        }
        reusable = true;
    }

    private void listen(Wire wire, int pe) {
        try {
            Stream.generate(() -> wire.receive(Message.class))
                    .takeWhile(Optional::isPresent)
                    .forEach(message -> messages.add(message.orElseThrow()));
        } catch (IllegalStateException e) {
            messages.add(new Message.Problem(pe, System.nanoTime(), e));
        } finally {
            messages.add(new Message.Gone(pe));
        }
    }

    boolean suits(int pes, boolean check) {
        return this.pes == pes && this.check == check;
    }

    /** Whether every PE is alive and between tests, and no test has failed here. */
    boolean isReusable() {
        return reusable && messages.isEmpty();
    }

    String activity() {
        return job.activity();
    }

    /** Throws what the test is to fail or be skipped with. An interrupt leaves the PEs as they are. */
    void run(Plan plan) throws Throwable {
        reusable = false;
        for (Wire wire : wires) {
            try {
                wire.send(plan);
            } catch (IOException e) {
                wire.close(); // The socket's listener then reports the PE as gone.
            }
        }
        RootCause cause = new RootCause(pes);
        boolean clean = true;
        int ready = 0;
        while (ready < pes && !cause.hasBeenFailingFor(AFTER_FAILURE)) {
            switch (messages.poll(POLL_MILLIS, TimeUnit.MILLISECONDS)) {
                case null -> {}
                case Message.Problem problem -> cause.add(problem);
                case Message.Ready done -> {
                    ready++;
                    clean &= done.reusable();
                }
                case Message.Gone gone ->
                    throw cause.afterDeath(
                            "PE " + gone.pe() + " of " + pes + " ended in the middle of the test" + ending());
            }
        }
        reusable = clean && !cause.hasBeenFailingFor(Duration.ZERO);
        cause.deliver();
    }

    /** Lets the job end by itself, so that the launcher can tell why it did. */
    private String ending() throws InterruptedException {
        dismiss();
        Optional<JobResult> result = job.waitFor(TO_EXIT);
        return result.map(end -> ("; the job's exit status is " + end.status() + "\n" + end.report()).strip())
                .orElse("");
    }

    /** Tells idle PEs to exit. */
    void dismiss() {
        wires.forEach(Wire::close);
    }

    /** Idle PEs exit in their own time, with their shutdown hooks; busy ones are ended. */
    @Override
    public void close() {
        try (job) {
            dismiss();
            if (reusable) {
                job.waitFor(TO_EXIT);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
