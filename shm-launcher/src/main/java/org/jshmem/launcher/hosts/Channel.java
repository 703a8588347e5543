package org.jshmem.launcher.hosts;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;

/**
 * Messages between two launchers, over the remote shell's standard input and output. They carry the PEs' streams too,
 * each with credit of its own, so that a slow reader of one holds up nothing else.
 */
final class Channel {
    /** After this long without a message, the other side counts as lost. */
    static final Duration SILENCE_LIMIT = Duration.ofSeconds(10);

    private static final int MESSAGES_PER_RESET = 256;

    private final BlockingQueue<HostMessage> unsent = new LinkedBlockingQueue<>();
    private final Map<Integer, Inlet> inlets = new ConcurrentHashMap<>();
    private final Map<Integer, Outlet> outlets = new ConcurrentHashMap<>();
    private final Thread writer;
    private volatile long heardAt = System.nanoTime();
    private volatile boolean broken;

    Channel(OutputStream out) {
        writer = Thread.ofPlatform().name("jshmem-channel").daemon().start(() -> write(out));
    }

    /** The number of a PE's stream, given its descriptor there. */
    static int stream(int pe, int descriptor) {
        return 3 * pe + descriptor;
    }

    /** Never waits. */
    void send(HostMessage message) {
        unsent.add(message);
    }

    /** Closes the way out, after what has been sent. */
    void close() {
        unsent.add(new HostMessage.Closed());
    }

    /** Waits a moment for {@link #close} to take effect. */
    void awaitClosed() throws InterruptedException {
        writer.join(Duration.ofSeconds(1));
    }

    Duration silence() {
        return Duration.ofNanos(System.nanoTime() - heardAt);
    }

    Inlet inlet(int stream) {
        Inlet inlet = inlets.computeIfAbsent(stream, _ -> new Inlet(this, stream));
        if (broken) {
            inlet.cut();
        }
        return inlet;
    }

    Outlet outlet(int stream) {
        Outlet outlet = outlets.computeIfAbsent(stream, _ -> new Outlet(this, stream));
        if (broken) {
            outlet.fail();
        }
        return outlet;
    }

    /** Hands on what comes, on the calling thread, until the stream ends. */
    void read(InputStream stream, Consumer<HostMessage> receiver) {
        try (ObjectInputStream in = new ObjectInputStream(stream)) {
            in.setObjectInputFilter(ObjectInputFilter.Config.createFilter("org.jshmem.**;java.base/*;!*"));
            while (true) {
                HostMessage message = (HostMessage) in.readObject();
                heardAt = System.nanoTime();
                switch (message) {
                    case HostMessage.Data data -> inlet(data.stream()).add(data.bytes());
                    case HostMessage.Credit credit -> outlet(credit.stream()).credit(credit.bytes());
                    case HostMessage.StreamFailed failed ->
                        inlet(failed.stream()).fail(failed.reason());
                    default -> receiver.accept(message);
                }
            }
        } catch (IOException | ClassNotFoundException e) {
            // However it has ended, the other side is gone. Its standard error may say why.
        } finally {
            receiver.accept(new HostMessage.Closed());
        }
    }

    /** Ends every stream, once the other side is gone or has been given up. */
    void breakStreams() {
        broken = true;
        inlets.values().forEach(Inlet::cut);
        outlets.values().forEach(Outlet::fail);
    }

    private void write(OutputStream stream) {
        try (ObjectOutputStream out = new ObjectOutputStream(new BufferedOutputStream(stream))) {
            out.flush();
            int written = 0;
            for (HostMessage message = unsent.take();
                    !(message instanceof HostMessage.Closed);
                    message = unsent.take()) {
                out.writeObject(message);
                // Both sides keep every message until a reset. After one, each class has to be described again.
                if (message instanceof HostMessage.Data || ++written % MESSAGES_PER_RESET == 0) {
                    out.reset();
                }
                out.flush();
            }
        } catch (IOException | InterruptedException e) {
            // The other side is gone, which the reader finds too.
        }
    }
}
