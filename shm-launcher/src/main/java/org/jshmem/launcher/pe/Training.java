package org.jshmem.launcher.pe;

import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import java.lang.constant.MethodTypeDesc;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.jshmem.Cmp;
import org.jshmem.DoubleArray;
import org.jshmem.GlobalLock;
import org.jshmem.IntArray;
import org.jshmem.LongArray;
import org.jshmem.Mailbox;
import org.jshmem.Op;
import org.jshmem.RemoteLongs;
import org.jshmem.Shmem;
import org.jshmem.SignalOp;
import org.jshmem.Team;

/** The programs that run while an AOT cache is recorded. They do what most jobs do first. */
public final class Training {
    private Training() {}

    /** The argument, if there is one, is a jar whose classes belong in the cache. */
    public static void main(String[] args) throws IOException {
        List<Object> shapes = List.of(HandleShapes.ofSegments(), HandleShapes.ofNativeCalls());
        try (Shmem shmem = Shmem.init()) {
            LongArray words = shmem.allocLongs(8);
            DoubleArray values = shmem.allocDoubles(1 << 19);
            access(shmem, words, values);
            meet(shmem, words, values);
            send(shmem);
            route(shmem.world());
            shmem.printf("%d %.2f %s", shapes.size(), values.get(0), Shmem.name());
            System.out.println("PE " + shmem.myPe() + " of " + shmem.nPes());
            values.free();
        }
        if (args.length > 0) {
            loadLibrary(args[0]);
        }
    }

    /** A cache also holds the call sites that were linked, so the usual calls are made once. */
    private static void access(Shmem shmem, LongArray words, DoubleArray values) {
        int next = (shmem.myPe() + 1) % shmem.nPes();
        RemoteLongs peer = words.on(next);
        peer.put(0, 1);
        peer.atomicAdd(1, peer.atomicFetchAdd(1, 1));
        peer.atomicSet(3, peer.atomicCompareSwap(3, peer.atomicFetch(3), peer.get(4)));
        peer.putSignal(5, new long[1], words, 6, SignalOp.ADD, 1);
        words.atomicUpdate(Op.SUM, new int[] {next}, new long[] {7}, new long[1], 1);
        values.on(next).put(0, new double[8]);
        values.on(next).get(8, new double[8]);
        values.on(next).put(16, values, 24, 8);
        values.set(32, values.on(next).get(33));
        IntArray counts = shmem.allocInts(1);
        counts.set(0, counts.on(next).atomicFetchInc(0));
        GlobalLock lock = shmem.allocLock();
        lock.lock();
        try {
            shmem.fence();
        } finally {
            lock.unlock();
        }
        shmem.barrierAll();
        words.waitUntil(0, Cmp.EQ, 1);
        words.waitUntil(2, Cmp.EQ, 1, Duration.ofMillis(shmem.myPe() == 0 ? 120 : 250)); // PE 0 then sleeps in meet.
    }

    private static void meet(Shmem shmem, LongArray words, DoubleArray values) {
        Team world = shmem.world();
        values.set(0, world.reduce(Op.SUM, values.get(0)));
        words.set(0, world.broadcast(world.exclusiveScan(Op.SUM, world.reduce(Op.MAX, words.get(1))), 0));
        words.set(1, world.reduce(Op.SUM, world.fcollect(words.get(0)).length));
        DoubleArray half = values.slice(0, values.length() / 2);
        DoubleArray other = values.slice(half.length(), half.length());
        world.reduce(Op.SUM, half, other);
        world.broadcast(half, other, 0);
        world.alltoall(half, other);
        world.reduce(Op.SUM, new double[8]);
        world.broadcast(world.alltoallv(new long[world.nPes()][1])[0], 0);
        shmem.syncAll();
    }

    /** The first record has a class generated, which takes many classes of the JDK. */
    private static void route(Team world) {
        record Sample(long key, double value, int count, String name, List<long[]> parts) {}
        Sample sample = new Sample(1, 2, 3, "four", List.of(new long[1]));
        world.route(Sample.class, List.of(sample), each -> world.owner(each.key()));
    }

    private static void send(Shmem shmem) {
        Map<String, Long> counts = new HashMap<>();
        Mailbox mailbox =
                shmem.allocMailbox(message -> counts.merge(message.getString(), message.getLong(), Long::sum));
        mailbox.to((shmem.myPe() + 1) % shmem.nPes())
                .putString("word")
                .putLong(1)
                .send();
        mailbox.flush();
        mailbox.poll();
        mailbox.finish();
        mailbox.free();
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
            // The class needs a jar that PEs do not have.
        }
    }

    /** Writes a jar whose main class calls {@link #main}. The extra class gives the launcher's scan some work. */
    public static Path writeJar(Path folder) throws IOException {
        MethodTypeDesc main = MethodTypeDesc.of(ConstantDescs.CD_void, ConstantDescs.CD_String.arrayType());
        byte[] app = ClassFile.of()
                .build(
                        ClassDesc.of("App"),
                        type -> type.withMethodBody(
                                "main",
                                main,
                                ClassFile.ACC_PUBLIC | ClassFile.ACC_STATIC,
                                code -> code.aload(0)
                                        .invokestatic(ClassDesc.of(Training.class.getName()), "main", main)
                                        .return_()));
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
        manifest.getMainAttributes().put(Attributes.Name.MAIN_CLASS, "App");
        Path jar = folder.resolve("App.jar");
        try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar), manifest)) {
            out.putNextEntry(new ZipEntry("App.class"));
            out.write(app);
        }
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
