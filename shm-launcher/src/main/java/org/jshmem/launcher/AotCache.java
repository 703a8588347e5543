package org.jshmem.launcher;

import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jshmem.launcher.pe.Training;
import org.jshmem.launcher.program.Library;
import org.jshmem.launcher.program.PeCommand;
import org.jshmem.launcher.program.ProgramSpec;
import org.jshmem.launcher.supervise.CallerEnvironment;
import org.jshmem.launcher.supervise.ProcessOptions;
import org.jspecify.annotations.Nullable;

/**
 * The JVM's ahead-of-time caches, which shorten the start of the launcher and of the PEs. The start script names their
 * folder after the jars and the JDK, because a JVM does not notice every change to a jar, and says which are usable.
 *
 * <pre>
 * pe.aot        the library, for PEs
 * launcher.aot  the launcher
 * compiler.aot  the launcher with javac, which is too large to load for a jar
 * NAME.done     empty, and written after NAME.aot; a cache that is newer has been tampered with
 * NAME.failed   left by an attempt that failed, so that the next job does not pay for another
 * </pre>
 */
final class AotCache {
    private static final String PE = "pe";
    private static final String COMPILER = "compiler";
    private static final int FOLDERS_KEPT = 6;
    private static final Duration STEP_LIMIT = Duration.ofSeconds(60);
    private static final Duration RETRY_AFTER = Duration.ofDays(1);

    /** No machine code, since hosts may share a home folder, and no profiles, which would steer the program's JIT. */
    private static final List<String> CLASSES_ONLY = List.of(
            "-XX:+IgnoreUnrecognizedVMOptions",
            "-XX:+UnlockDiagnosticVMOptions",
            "-XX:-AOTAdapterCaching",
            "-XX:-AOTRecordTraining",
            "-XX:+UseSerialGC",
            "-XX:TieredStopAtLevel=1",
            "-Xmx1g");

    private final Path folder;
    private final List<String> missing;

    private AotCache(Path folder, List<String> missing) {
        this.folder = folder;
        this.missing = missing;
    }

    /** The caches that the start script has described, unless they are turned off. */
    static @Nullable AotCache fromScript() {
        String folder = System.getProperty("jshmem.aot.folder");
        String missing = System.getProperty("jshmem.aot.missing", "").strip();
        return folder == null
                ? null
                : new AotCache(Path.of(folder), missing.isEmpty() ? List.of() : List.of(missing.split(" ", -1)));
    }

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

    private void tryToMake(String name) {
        try {
            make(name);
        } catch (IOException | InterruptedException e) {
            // Likewise.
        }
    }

    private void make(String name) throws IOException, InterruptedException {
        File failed = folder.resolve(name + ".failed").toFile();
        File done = folder.resolve(name + ".done").toFile();
        Path cache = folder.resolve(name + ".aot");
        boolean madeMeanwhile = Files.exists(cache)
                && done.exists()
                && done.length() == 0
                && Files.getLastModifiedTime(cache).compareTo(Files.getLastModifiedTime(done.toPath())) <= 0;
        if (madeMeanwhile || System.currentTimeMillis() - failed.lastModified() < RETRY_AFTER.toMillis()) {
            return;
        }
        Path work = folder.resolve(name + ".work");
        delete(work.toFile());
        Files.createDirectories(work);
        try {
            String classPath = name.equals(PE) ? Library.beforeProgram() : System.getProperty("java.class.path");
            Path recording = name.equals(PE) ? recordPe(work) : recordLauncher(work, classPath, name.equals(COMPILER));
            Path made = work.resolve("cache");
            java("create", recording, classPath, "-XX:AOTCache=" + made);
            try (FileChannel file = FileChannel.open(made, StandardOpenOption.READ)) {
                file.force(true); // After a power cut, a cache with holes would crash the JVM.
            }
            Files.deleteIfExists(done.toPath());
            Files.move(made, cache, StandardCopyOption.ATOMIC_MOVE);
            Files.createFile(done.toPath());
        } catch (IOException | LaunchException e) {
            Files.writeString(failed.toPath(), e + "\n");
        } finally {
            delete(work.toFile());
        }
    }

    private static Path recordPe(Path work) throws IOException, InterruptedException {
        JobBuilder builder = Job.builder(new Program(ProgramSpec.Kind.CLASS, "", Training.class.getName()))
                .pes(2)
                .jvmOptions(CLASSES_ONLY.toArray(new String[0]))
                .jvmOptions("-XX:AOTMode=record", "-XX:AOTConfiguration=" + work.resolve("%p"))
                .output(OutputStream.nullOutputStream())
                .error(OutputStream.nullOutputStream())
                .timeout(STEP_LIMIT);
        System.getenv().keySet().stream().filter(AotCache::isJobVariable).forEach(v -> builder.environment(v, null));
        try (Job job = builder.start()) {
            JobResult result = job.waitFor();
            if (result.status() != 0) {
                throw new IOException(result.report());
            }
            return work.resolve("pid" + job.pid(0));
        }
    }

    private static Path recordLauncher(Path work, String classPath, boolean compiles)
            throws IOException, InterruptedException {
        Path program = compiles ? Training.writeSource(work) : Training.writeJar(work);
        Path recording = work.resolve("recording");
        java("record", recording, classPath, Shmemrun.class.getName(), "-n", "1", "-Dk=v", program.toString());
        return recording;
    }

    private static void java(String mode, Path recording, String classPath, String... rest)
            throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(PeCommand.dieWithParentPrefix());
        command.add(Library.java());
        command.addAll(PeCommand.COMMON_OPTIONS);
        command.addAll(CLASSES_ONLY);
        command.addAll(List.of("-XX:AOTMode=" + mode, "-XX:AOTConfiguration=" + recording, "-cp", classPath));
        command.addAll(List.of(rest));
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(recording.resolveSibling("").toFile())
                .redirectInput(ProcessOptions.NO_INPUT)
                .redirectOutput(Redirect.DISCARD)
                .redirectError(Redirect.DISCARD);
        builder.environment().keySet().removeIf(AotCache::isJobVariable);
        Process process = builder.start();
        if (!process.waitFor(STEP_LIMIT.toSeconds(), TimeUnit.SECONDS) || process.exitValue() != 0) {
            throw new IOException(command + " gave " + process.destroyForcibly().waitFor());
        }
    }

    private static boolean isJobVariable(String name) {
        return name.startsWith("SHMEM_")
                || name.startsWith("SMA_")
                || name.startsWith(Shmemrun.HIDDEN)
                || name.startsWith(CallerEnvironment.PART);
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
