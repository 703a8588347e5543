package org.jshmem.launcher;

import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.jshmem.launcher.pe.Training;
import org.jshmem.launcher.program.LibraryJar;
import org.jspecify.annotations.Nullable;

/**
 * The JVM's ahead-of-time caches, which shorten the start of the launcher and of the PEs. The start script names their
 * folder after the jars and the JDK, because a JVM does not notice every change to a jar, and says which are usable.
 *
 * <pre>
 * pe.aot        the classes of the installation's LibraryJar, for PEs
 * launcher.aot  the launcher
 * compiler.aot  the launcher with javac, which is too large to load for a jar
 * NAME.done     empty, and written after NAME.aot; a cache that is newer has been tampered with
 * NAME.failed   left by an attempt that failed, so that the next job does not pay for another
 * </pre>
 *
 * <p>The folder may be deleted at any moment, so it holds nothing that a job needs: a JVM passes over a missing cache.
 */
final class AotCache {
    static final String FOLDER_PROPERTY = "jshmem.aot.folder";
    static final String LIBRARY_PROPERTY = "jshmem.library";
    private static final String PE = "pe";
    private static final String COMPILER = "compiler";
    private static final int FOLDERS_KEPT = 6;
    private static final Duration RETRY_AFTER = Duration.ofDays(1);

    private final Path folder;
    private final List<String> missing;

    private AotCache(Path folder, List<String> missing) {
        this.folder = folder;
        this.missing = missing;
    }

    /** The caches that the start script has described, unless they are turned off. */
    static @Nullable AotCache fromScript() {
        String folder = System.getProperty(FOLDER_PROPERTY);
        String missing = System.getProperty("jshmem.aot.missing", "").strip();
        return folder == null
                ? null
                : new AotCache(
                        Path.of(folder).toAbsolutePath(),
                        missing.isEmpty() ? List.of() : List.of(missing.split(" ", -1)));
    }

    /** The installation's {@link LibraryJar}, which the start script names. */
    static Path libraryJar() {
        return Path.of(System.getProperty(LIBRARY_PROPERTY));
    }

    /** Returns null if the PEs' cache has not been made yet. */
    @Nullable
    Path forPes() {
        return missing.contains(PE) ? null : folder.resolve(PE + ".aot");
    }

    /** Makes the missing caches, unless another launcher is doing so. Call it after the job, which it would disturb. */
    void complete() throws InterruptedException {
        if (missing.isEmpty()) {
            return;
        }
        try {
            Files.createDirectories(folder);
            try (FileChannel file = FileChannel.open(
                            folder.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
                    FileLock lock = file.tryLock()) {
                if (lock != null) {
                    dropOldFolders();
                    if (!isIntact(PE)) {
                        // The cache may be damaged, and the launcher's training runs a PE.
                        Files.deleteIfExists(folder.resolve(PE + ".aot"));
                    }
                    List<Thread> makers = missing.stream()
                            .map(name -> Thread.ofPlatform().daemon().start(() -> tryToMake(name)))
                            .toList();
                    for (Thread maker : makers) {
                        maker.join();
                    }
                }
            }
        } catch (IOException e) {
            // A read-only or full folder costs only the time that a cache would have saved.
        }
    }

    /** Repeats the start script's test of a cache, since another launcher may have made the cache meanwhile. */
    private boolean isIntact(String name) throws IOException {
        Path done = folder.resolve(name + ".done");
        Path cache = folder.resolve(name + ".aot");
        return Files.exists(done)
                && Files.size(done) == 0
                && Files.exists(cache)
                && Files.getLastModifiedTime(cache).compareTo(Files.getLastModifiedTime(done)) <= 0;
    }

    private boolean failedLately(String name) {
        long failedAt = folder.resolve(name + ".failed").toFile().lastModified();
        return System.currentTimeMillis() - failedAt < RETRY_AFTER.toMillis();
    }

    private static void publish(Path draft, Path name) throws IOException {
        try (FileChannel file = FileChannel.open(draft, StandardOpenOption.READ)) {
            file.force(true); // After a power cut, a cache with holes would crash the JVM.
        }
        Files.move(draft, name, StandardCopyOption.ATOMIC_MOVE);
    }

    private void tryToMake(String name) {
        try {
            make(name);
        } catch (IOException | InterruptedException e) {
            // The next job goes without that cache.
        }
    }

    private void make(String name) throws IOException, InterruptedException {
        File failed = folder.resolve(name + ".failed").toFile();
        File done = folder.resolve(name + ".done").toFile();
        Path cache = folder.resolve(name + ".aot");
        if (isIntact(name) || failedLately(name)) {
            return;
        }
        Path work = folder.resolve(name + ".work");
        delete(work.toFile());
        Files.createDirectories(work);
        try {
            Path made = work.resolve("cache");
            AotTraining training = new AotTraining(folder, work, made);
            switch (name) {
                case PE -> training.trainPe();
                case COMPILER -> training.trainLauncher(Training.writeSource(work));
                default -> training.trainLauncher(Training.writeJar(work));
            }
            Files.deleteIfExists(done.toPath());
            publish(made, cache);
            Files.createFile(done.toPath());
        } catch (IOException | LaunchException e) {
            Files.writeString(failed.toPath(), e + "\n");
        } finally {
            delete(work.toFile());
        }
    }

    /** Each build of the jars gets a folder. A JVM that has mapped a cache does not mind its removal. */
    private void dropOldFolders() {
        File[] folders = folder.resolveSibling("").toFile().listFiles();
        if (folders != null) {
            Arrays.stream(folders)
                    .sorted(Comparator.comparingLong(File::lastModified).reversed())
                    .skip(FOLDERS_KEPT)
                    .forEach(AotCache::delete);
        }
    }

    private static void delete(File file) {
        File[] children = Files.isSymbolicLink(file.toPath()) ? null : file.listFiles();
        if (children != null) {
            Arrays.stream(children).forEach(AotCache::delete);
        }
        file.delete();
    }
}
