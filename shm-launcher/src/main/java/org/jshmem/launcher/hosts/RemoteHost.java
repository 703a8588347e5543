package org.jshmem.launcher.hosts;

import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jshmem.launcher.exit.ExitStatus;
import org.jshmem.launcher.exit.StartException;

/** One host's launcher, as the job's launcher sees it: the remote shell's process, and the channel through it. */
final class RemoteHost {
    /** Time enough to type a password. */
    static final Duration TIME_TO_ANSWER = Duration.ofSeconds(60);

    private static final int MOST_BYTES_BEFORE_GREETING = 1 << 20;
    private static final int MOST_LINES_KEPT = 20;

    final int number;
    final String name;
    final Channel channel;

    private final List<String> remoteShell;
    private final Process process;
    private final Consumer<String> say;
    private final Thread errorReader;

    /** The answers that the job's thread waits for. */
    private final BlockingQueue<HostMessage> answers = new LinkedBlockingQueue<>();

    /** The host's standard error so far. It explains a failure to start, and is otherwise shown once the job runs. */
    private final List<String> errors = new ArrayList<>();

    private boolean showsErrors;
    private volatile boolean lost;
    private volatile boolean greeted;

    /**
     * Starts the host's launcher, and does not wait.
     *
     * @param remoteShell empty for this host
     * @param watcher gets the messages that concern a running job, on any thread
     */
    RemoteHost(
            int number,
            String name,
            List<String> remoteShell,
            String build,
            Consumer<String> say,
            BiConsumer<RemoteHost, HostMessage> watcher) {
        this.number = number;
        this.name = name;
        this.remoteShell = remoteShell;
        this.say = say;
        try {
            process = HostCommand.builder(remoteShell, name).start();
        } catch (IOException e) {
            throw new StartException("cannot start JShmem on host " + name + ": " + e.getMessage(), e);
        }
        channel = new Channel(process.getOutputStream());
        errorReader = Thread.ofPlatform().name("jshmem-host").daemon().start(this::readErrors);
        Thread.ofPlatform().name("jshmem-channel").daemon().start(() -> read(build, watcher));
    }

    /**
     * Waits for the host's next answer, and throws if there is none.
     *
     * @param checkPatience throws if the caller will wait no longer
     */
    HostMessage await(Runnable checkPatience) throws InterruptedException {
        long deadline = System.nanoTime() + TIME_TO_ANSWER.toNanos();
        while (true) {
            checkPatience.run();
            HostMessage answer = answers.poll(20, TimeUnit.MILLISECONDS);
            if (answer instanceof HostMessage.Refused refused) {
                errorReader.join(Duration.ofMillis(200)); // UCX writes its own reasons to standard error.
                throw new StartException("host " + name + ": " + refused.reason() + keptErrors());
            } else if (answer instanceof HostMessage.Closed) {
                throw cannotStart(ending());
            } else if (answer instanceof HostMessage.Say said) {
                say.accept(said.text()); // Here, since it may block, and the channel's reader must not.
                deadline = System.nanoTime() + TIME_TO_ANSWER.toNanos();
            } else if (answer != null) {
                return answer;
            } else if (System.nanoTime() - deadline > 0) {
                throw cannotStart("it has not answered for " + TIME_TO_ANSWER.toSeconds() + " s");
            }
        }
    }

    synchronized void showErrors() {
        showsErrors = true;
        errors.forEach(this::note);
        errors.clear();
    }

    /** How the process has ended. Call it once the channel has ended. */
    String ending() throws InterruptedException {
        boolean ended = process.waitFor(Duration.ofMillis(500));
        errorReader.join(Duration.ofMillis(200));
        return (remoteShell.isEmpty() ? "its launcher " : "its launcher or '" + remoteShell.getFirst() + "' ")
                + (ended ? ExitStatus.describe(process.exitValue()) : "has closed its output");
    }

    /** A host's launcher ends its PEs and exits once its channel is closed. Waits for that, until the deadline. */
    void reap(long deadline) throws InterruptedException {
        if (!process.waitFor(lost || !greeted ? 0 : deadline - System.nanoTime(), TimeUnit.NANOSECONDS)) {
            kill();
            process.waitFor();
        }
    }

    /** Gives the host up. If its launcher still runs, that ends the PEs when it finds the channel closed or silent. */
    void lose() {
        lost = true;
        channel.breakStreams();
        channel.close();
        answers.add(new HostMessage.Closed());
    }

    /** A remote shell may be a script, with children of its own. */
    private void kill() {
        List<ProcessHandle> descendants = process.descendants().toList();
        process.toHandle().destroyForcibly();
        descendants.forEach(ProcessHandle::destroyForcibly);
    }

    private synchronized String keptErrors() {
        return errors.stream().map(line -> "\n  " + line).collect(Collectors.joining());
    }

    private StartException cannotStart(String cause) {
        StringBuilder text = new StringBuilder("cannot start JShmem on host " + name + ": " + cause + keptErrors());
        if (!remoteShell.isEmpty()) {
            text.append("\nSee that '" + HostCommand.trial(remoteShell, name) + "' works, and that the host has"
                    + " this Java and this release of JShmem at the same paths. --remote-shell names another command.");
        }
        return new StartException(text.toString());
    }

    private void read(String build, BiConsumer<RemoteHost, HostMessage> watcher) {
        InputStream in = process.getInputStream();
        String theirs = readGreeting(in);
        if (!theirs.equals(build)) {
            answers.add(
                    theirs.isEmpty()
                            ? new HostMessage.Closed()
                            : new HostMessage.Refused("it has JShmem " + theirs + ", but shmemrun is " + build
                                    + ": install one release on every host"));
            return;
        }
        greeted = true;
        channel.read(in, message -> {
            switch (message) {
                case HostMessage.Report _, HostMessage.Exited _, HostMessage.Connected _, HostMessage.Admitted _ ->
                    watcher.accept(this, message);
                default -> {
                    watcher.accept(this, message);
                    answers.add(message);
                }
            }
        });
    }

    /** Returns what follows the greeting, or nothing if there is none. */
    private static String readGreeting(InputStream in) {
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        try {
            for (int left = MOST_BYTES_BEFORE_GREETING; left > 0; left--) {
                int next = in.read();
                if (next < 0) {
                    break;
                } else if (next != '\n') {
                    line.write(next);
                } else if (line.toString(StandardCharsets.UTF_8).startsWith(HostCommand.GREETING)) {
                    return line.toString(StandardCharsets.UTF_8).substring(HostCommand.GREETING.length());
                } else {
                    line.reset();
                }
            }
        } catch (IOException e) {
            // As at the stream's end.
        }
        return "";
    }

    private void readErrors() {
        try (BufferedReader reader = process.errorReader(StandardCharsets.UTF_8)) {
            for (String line = reader.readLine(); line != null; line = reader.readLine()) {
                if (!Srun.isNoise(line)) {
                    note(line);
                }
            }
        } catch (IOException e) {
            // The process is gone.
        }
    }

    private synchronized void note(String line) {
        if (showsErrors) {
            say.accept("host " + name + ": " + line);
        } else if (errors.size() < MOST_LINES_KEPT) {
            errors.add(line);
        }
    }
}
