package org.jshmem.launcher.program;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/** The jars and folders of a class path, open for reading. What cannot be read is left out, as {@code java} does. */
final class ClassPath implements AutoCloseable {
    /** A class path of {@code .} may be a whole home folder. */
    private static final int MOST_FILES_LISTED = 10_000;

    /** A jar, or a folder if the jar is null. */
    static final class Entry {
        final File file;
        private final @Nullable JarFile jar;

        private Entry(File file, @Nullable JarFile jar) {
            this.file = file;
            this.jar = jar;
        }

        boolean isFolder() {
            return jar == null;
        }

        /** Returns null if there is no such resource. */
        byte @Nullable [] read(String name) {
            try (InputStream in = open(name)) {
                return in == null ? null : in.readAllBytes();
            } catch (IOException e) {
                return null;
            }
        }

        private @Nullable InputStream open(String name) throws IOException {
            if (jar != null) {
                ZipEntry entry = jar.getEntry(name);
                return entry == null ? null : jar.getInputStream(entry);
            }
            File resource = new File(file, name);
            return resource.isFile() ? new FileInputStream(resource) : null;
        }

        /** The names of this jar's or folder's resources. */
        List<String> names() {
            List<String> names = new ArrayList<>();
            if (jar != null) {
                for (JarEntry entry : Collections.list(jar.entries())) {
                    if (!entry.isDirectory()) {
                        names.add(entry.getName());
                    }
                }
                return names;
            }
            Deque<String> folders = new ArrayDeque<>(List.of(""));
            for (int listed = 0; !folders.isEmpty() && listed < MOST_FILES_LISTED; ) {
                String prefix = folders.remove();
                File folder = new File(file, prefix);
                for (String child : Objects.requireNonNullElse(folder.list(), new String[0])) {
                    listed++;
                    if (child.contains(".") || !new File(folder, child).isDirectory()) { // No package has a dot.
                        names.add(prefix + child);
                    } else {
                        folders.add(prefix + child + "/");
                    }
                }
            }
            return names;
        }
    }

    private final List<Entry> entries = new ArrayList<>();
    private final Set<File> places = new HashSet<>();

    private ClassPath() {}

    /** Opens those places, and those that their manifests' {@code Class-Path} adds. */
    static ClassPath of(List<File> places) {
        ClassPath path = new ClassPath();
        for (File place : places) {
            path.add(place, true);
        }
        return path;
    }

    /** Opens those places alone. */
    static ClassPath exactly(Collection<String> places) {
        ClassPath path = new ClassPath();
        for (String place : places) {
            path.add(new File(place), false);
        }
        return path;
    }

    /** Splits a class path. An empty element is the working folder, and {@code lib/*} the jars in {@code lib}. */
    static List<File> split(String classPath) {
        List<File> places = new ArrayList<>();
        for (String element : classPath.split(":", -1)) {
            File place = new File(element).getAbsoluteFile();
            if (!place.getName().equals("*")) {
                places.add(place);
                continue;
            }
            for (File file : Objects.requireNonNullElse(place.getParentFile().listFiles(), new File[0])) {
                if (file.getName().endsWith(".jar") || file.getName().endsWith(".JAR")) {
                    places.add(file);
                }
            }
        }
        return places;
    }

    List<Entry> entries() {
        return entries;
    }

    /** The first entry that has a resource; null if none has. */
    @Nullable
    Entry find(String name) {
        for (Entry entry : entries) {
            if (entry.jar != null ? entry.jar.getEntry(name) != null : new File(entry.file, name).isFile()) {
                return entry;
            }
        }
        return null;
    }

    private void add(File place, boolean followsManifest) {
        if (!places.add(place)) {
            return;
        }
        if (place.isDirectory()) {
            entries.add(new Entry(place, null));
        } else if (place.isFile()) {
            try {
                JarFile jar = new JarFile(place, false, ZipFile.OPEN_READ, JarFile.runtimeVersion());
                entries.add(new Entry(place, jar));
                Manifest manifest = followsManifest ? jar.getManifest() : null;
                String more =
                        manifest == null ? null : manifest.getMainAttributes().getValue("Class-Path");
                if (more != null) {
                    for (File other : JarManifest.resolve(more, place)) {
                        add(other, true);
                    }
                }
            } catch (IOException e) {
                // The PEs' JVMs pass over it too.
            }
        }
    }

    @Override
    public void close() throws IOException {
        for (Entry entry : entries) {
            if (entry.jar != null) {
                entry.jar.close();
            }
        }
    }
}
