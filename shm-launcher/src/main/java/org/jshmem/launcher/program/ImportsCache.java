package org.jshmem.launcher.program;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Remembers a program's {@link Imports} while none of the files that the scan read has changed, because a large
 * program takes long to scan. A file holds the program's roots and class path, each such file's path and time of last
 * change, and the answer.
 */
final class ImportsCache {
    /** Programs share this many files, so the folder cannot grow. */
    private static final int SLOTS = 256;

    /** A file that changed this recently may change again, and keep its time: the kernel's clock is coarse. */
    private static final long SETTLED_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

    private final List<String> key;
    private final Path file;
    private final long startedAt = TimeUnit.MILLISECONDS.toNanos(System.currentTimeMillis());

    ImportsCache(Path folder, List<String> roots, List<File> classPath) {
        key = new ArrayList<>(roots);
        for (File place : classPath) {
            key.add(place.getPath());
        }
        file = folder.resolve(Integer.toString(Math.floorMod(key.hashCode(), SLOTS)));
    }

    /** Returns null if nothing is remembered, or it is out of date. */
    @Nullable
    Imports load() {
        try (DataInputStream in = new DataInputStream(new BufferedInputStream(new FileInputStream(file.toFile())))) {
            boolean holds = in.readInt() == key.size();
            for (String part : key) {
                holds = holds && in.readUTF().equals(part);
            }
            for (int left = holds ? in.readInt() : 0; holds && left > 0; left--) {
                holds = changedAt(in.readUTF()) == in.readLong();
            }
            return holds ? new Imports(in.readBoolean(), in.readBoolean(), in.readBoolean()) : null;
        } catch (IOException e) {
            return null;
        }
    }

    void store(Imports imports, Set<File> consulted) {
        Path draft = file.resolveSibling("draft-" + ProcessHandle.current().pid());
        try {
            Files.createDirectories(file.resolveSibling(""));
            try (DataOutputStream out = new DataOutputStream(new BufferedOutputStream(Files.newOutputStream(draft)))) {
                out.writeInt(key.size());
                for (String part : key) {
                    out.writeUTF(part);
                }
                out.writeInt(consulted.size());
                for (File source : consulted) {
                    long changedAt = changedAt(source.getPath());
                    out.writeUTF(source.getPath());
                    out.writeLong(changedAt < startedAt - SETTLED_NANOS ? changedAt : -1);
                }
                out.writeBoolean(imports.hasMainClass());
                out.writeBoolean(imports.slf4j());
                out.writeBoolean(imports.vectorApi());
            }
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            draft.toFile().delete(); // A read-only or full folder costs only another scan.
        }
    }

    /** The inode's time, since reproducible builds give every jar one modification time. 0 if there is no file. */
    private static long changedAt(String path) {
        try {
            return ((FileTime) Files.getAttribute(Path.of(path), "unix:ctime")).to(TimeUnit.NANOSECONDS);
        } catch (IOException | InvalidPathException e) {
            return 0;
        }
    }
}
