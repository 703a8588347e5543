package org.jshmem.inprocess;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.Executors;
import org.jshmem.Shmem;
import org.jshmem.heap.Attachment;
import org.jshmem.heap.job.AddressSpace;
import org.jshmem.heap.job.HostMap;
import org.jshmem.heap.job.JobControl;
import org.jshmem.heap.job.JobFile;
import org.jshmem.heap.job.JobLayout;
import org.jshmem.heap.job.JobSettings;
import org.jshmem.heap.job.Sizes;
import org.jshmem.heap.job.StrideLimit;

/**
 * A job on several hosts within this JVM, which needs neither root nor UCX. Each host is a file, and each PE is a thread
 * with a class loader of its own, and so with its own copy of the library's constants.
 */
final class InProcessJob {
    private static final long HEAP_STRIDE = 32 * Sizes.MIB;

    private final HostMap hosts;
    private final JobLayout layout;
    private final List<MemorySegment> files = new ArrayList<>();
    private final List<ClassLoader> pes = new ArrayList<>();

    /** The placement has a letter for each PE's host, as in {@code abba}. */
    InProcessJob(String placement, Path folder) throws IOException, ReflectiveOperationException {
        hosts = HostMap.of(List.of(placement.split("", placement.length())));
        layout = new JobLayout(hosts.pes(), HEAP_STRIDE);
        for (int host = 0; host < hosts.size(); host++) {
            files.add(createFile(folder.resolve("host" + host), hosts.pesOn(host).length));
        }
        for (int pe = 0; pe < hosts.pes(); pe++) {
            pes.add(attach(folder.resolve("host" + hosts.hostOf(pe)), pe));
        }
    }

    /** Runs a static method on every PE. If the method takes a {@link Shmem}, it runs between init and close. */
    void run(Method program) throws Throwable {
        var ends = new ExecutorCompletionService<Void>(
                Executors.newThreadPerTaskExecutor(Thread.ofPlatform().daemon().factory()));
        for (ClassLoader pe : pes) {
            ends.submit(() -> runOn(pe, program));
        }
        try {
            for (int ended = 0; ended < pes.size(); ended++) {
                ends.take().get();
            }
        } catch (ExecutionException e) {
            throw e.getCause() instanceof InvocationTargetException call ? call.getCause() : e.getCause();
        }
        assertThatFarHeapsAreHoles();
    }

    private static Void runOn(ClassLoader pe, Method program) throws Exception {
        Thread.currentThread().setContextClassLoader(pe);
        Class<?> owner = pe.loadClass(program.getDeclaringClass().getName());
        Class<?> shmem = pe.loadClass(Shmem.class.getName());
        if (program.getParameterCount() == 0) {
            invoke(owner.getDeclaredMethod(program.getName()));
        } else {
            try (AutoCloseable open = (AutoCloseable) shmem.getMethod("init").invoke(null)) {
                invoke(owner.getDeclaredMethod(program.getName(), shmem), open);
            }
        }
        return null;
    }

    private static void invoke(Method method, Object... arguments) throws ReflectiveOperationException {
        method.setAccessible(true);
        method.invoke(null, arguments);
    }

    private void assertThatFarHeapsAreHoles() {
        for (int host = 0; host < hosts.size(); host++) {
            for (int pe = 0; pe < hosts.pes(); pe++) {
                MemorySegment start = files.get(host).asSlice(layout.heapStart(pe), 2 * Sizes.MIB);
                if (hosts.hostOf(pe) != host) {
                    assertThat(start.toArray(ValueLayout.JAVA_LONG))
                            .as("the heap of PE %d in the file of host %d", pe, host)
                            .isEqualTo(new long[(int) (start.byteSize() / Long.BYTES)]);
                }
            }
        }
    }

    private MemorySegment createFile(Path file, int hostPes) throws IOException {
        // No CPUs to spare, so that the PEs' threads do not spin.
        JobSettings settings = new JobSettings(hosts.pes(), hostPes, 0, JobSettings.NO_CAP, false);
        AddressSpace space = new AddressSpace(HEAP_STRIDE, StrideLimit.NONE);
        JobControl control = JobFile.format(file, file.getParent().toFile(), settings, space, Arena.ofAuto());
        control.setHosts(hosts);
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
            return channel.map(FileChannel.MapMode.READ_WRITE, 0, layout.fileBytes(), Arena.ofAuto());
        }
    }

    private ClassLoader attach(Path file, int pe) throws ReflectiveOperationException {
        ClassLoader loader = new PeLoader();
        System.setProperty(JobFile.TRANSPORT_PROPERTY, InProcessTransport.class.getName());
        System.setProperty(JobFile.PATH_PROPERTY, file.toString());
        System.setProperty(JobFile.PE_PROPERTY, String.valueOf(pe));
        try {
            loader.loadClass(Attachment.class.getName()).getMethod("get").invoke(null);
        } finally {
            System.clearProperty(JobFile.PATH_PROPERTY);
            System.clearProperty(JobFile.PE_PROPERTY);
        }
        loader.loadClass(InProcessTransport.class.getName())
                .getField("files")
                .set(null, Collections.unmodifiableList(files));
        return loader;
    }

    /** Defines its own copy of every class of the library and of its tests. */
    private static final class PeLoader extends ClassLoader {
        PeLoader() {
            super(InProcessJob.class.getClassLoader());
        }

        @Override
        protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (!name.startsWith("org.jshmem.")) {
                return super.loadClass(name, resolve);
            }
            Class<?> loaded = findLoadedClass(name);
            return loaded != null ? loaded : findClass(name);
        }

        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            try (InputStream in = getParent().getResourceAsStream(name.replace('.', '/') + ".class")) {
                if (in == null) {
                    throw new ClassNotFoundException(name);
                }
                byte[] bytes = in.readAllBytes();
                return defineClass(name, bytes, 0, bytes.length);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
