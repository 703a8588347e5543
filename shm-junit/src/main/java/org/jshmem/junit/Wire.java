package org.jshmem.junit;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.util.Optional;

/** Serialized objects over a socket, which lies in a folder that only the job's owner can enter. */
final class Wire implements AutoCloseable {
    private final SocketChannel channel;
    private final DataInputStream in;
    private final DataOutputStream out;

    Wire(SocketChannel channel) {
        this.channel = channel;
        in = new DataInputStream(Channels.newInputStream(channel));
        out = new DataOutputStream(Channels.newOutputStream(channel));
    }

    void send(Serializable object) throws IOException {
        byte[] bytes = encode(object);
        out.writeInt(bytes.length);
        out.write(bytes);
    }

    /** Empty once either end has closed. */
    <T> Optional<T> receive(Class<T> type) {
        byte[] bytes;
        try {
            bytes = new byte[in.readInt()];
            in.readFully(bytes);
        } catch (IOException e) {
            return Optional.empty();
        }
        try {
            return Optional.of(type.cast(decode(bytes)));
        } catch (IOException | ClassNotFoundException e) {
            throw new IllegalStateException("JUnit's JVM and a PE do not have the same classes: " + e, e);
        }
    }

    static boolean canCarry(Serializable object) {
        try {
            return object.getClass().isInstance(decode(encode(object)));
        } catch (IOException | ClassNotFoundException | RuntimeException e) {
            return false;
        }
    }

    private static byte[] encode(Serializable object) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream objects = new ObjectOutputStream(bytes)) {
            objects.writeObject(object);
        }
        return bytes.toByteArray();
    }

    private static Object decode(byte[] bytes) throws IOException, ClassNotFoundException {
        try (ObjectInputStream objects = new ObjectInputStream(new ByteArrayInputStream(bytes)) {
            // The tests' class loader may be a child of this one's.
            @Override
            protected Class<?> resolveClass(ObjectStreamClass type) throws IOException, ClassNotFoundException {
                try {
                    return Class.forName(
                            type.getName(), false, Thread.currentThread().getContextClassLoader());
                } catch (ClassNotFoundException e) {
                    return super.resolveClass(type);
                }
            }
        }) {
            return objects.readObject();
        }
    }

    @Override
    public void close() {
        try {
            channel.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
