package org.jshmem.launcher.pe;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.jshmem.Cmp;
import org.jshmem.DoubleArray;
import org.jshmem.LongArray;
import org.jshmem.Op;
import org.jshmem.Shmem;

/** The programs that run while an AOT cache is recorded. They do what most jobs do first. */
public final class Training {
    private Training() {}

    /** The argument, if there is one, is a jar whose classes belong in the cache. */
    public static void main(String[] args) throws IOException {
        try (Shmem shmem = Shmem.init()) {
            int next = (shmem.myPe() + 1) % shmem.nPes();
            LongArray words = shmem.allocLongs(8);
            DoubleArray values = shmem.allocDoubles(1 << 19);
            words.on(next).put(0, 1);
            words.on(next).atomicAdd(1, words.on(next).atomicFetchAdd(1, 1));
            values.on(next).put(0, new double[8]);
            shmem.barrierAll();
            words.waitUntil(0, Cmp.EQ, 1);
            words.waitUntil(2, Cmp.EQ, 1, Duration.ofMillis(shmem.myPe() == 0 ? 120 : 250)); // PE 0 then sleeps below.
            double sum = shmem.world().reduce(Op.SUM, values.get(0));
            long total = shmem.world().reduce(Op.SUM, words.get(1));
            shmem.printf("%d %.2f %s", total, sum, Shmem.name());
            System.out.println("PE " + shmem.myPe() + " of " + shmem.nPes());
            values.free();
        }
        if (args.length > 0) {
            loadLibrary(args[0]);
        }
    }

    /** Loads every class that a PE may need, so that a new one needs no change here. */
    private static void loadLibrary(String jar) throws IOException {
        try (ZipFile classes = new ZipFile(jar)) {
            for (ZipEntry entry : Collections.list(classes.entries())) {
                String name = entry.getName().replace('/', '.');
                if (name.endsWith(".class") && !name.startsWith("org.jshmem.launcher.")) {
                    load(name.substring(0, name.length() - ".class".length()));
                }
            }
        }
    }

    private static void load(String name) {
        try {
            Class.forName(name, false, Training.class.getClassLoader());
        } catch (ClassNotFoundException | LinkageError e) {
            // It needs a jar that PEs do not have.
        }
    }

    /** A jar whose main class is this one, which a PE finds in the library. */
    public static Path writeJar(Path folder) throws IOException {
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
        manifest.getMainAttributes().put(Attributes.Name.MAIN_CLASS, Training.class.getName());
        Path jar = folder.resolve("App.jar");
        new JarOutputStream(Files.newOutputStream(jar), manifest).close();
        return jar;
    }

    public static Path writeSource(Path folder) throws IOException {
        return Files.writeString(folder.resolve("App.java"), """
                import org.jshmem.*;

                record Cell(int index, long value) {}

                void main(String[] args) {
                    try (Shmem shmem = Shmem.init()) {
                        List<Cell> cells = new ArrayList<>();
                        for (int i = 0; i < shmem.nPes(); i++) {
                            cells.add(new Cell(i, switch (args.length) { case 0 -> 1L; default -> 2L; }));
                        }
                        cells.forEach(cell -> IO.println("cell " + cell.value()));
                    }
                }
                """);
    }
}
