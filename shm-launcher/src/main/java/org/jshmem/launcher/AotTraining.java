package org.jshmem.launcher;

import java.io.IOException;
import java.io.OutputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jshmem.launcher.pe.HandleShapes;
import org.jshmem.launcher.pe.Training;
import org.jshmem.launcher.program.Library;
import org.jshmem.launcher.program.PeCommand;
import org.jshmem.launcher.program.QuickStart;
import org.jshmem.launcher.program.StartupCaches;
import org.jshmem.launcher.supervise.CallerEnvironment;
import org.jshmem.launcher.supervise.ProcessOptions;

/** Makes one AOT cache: a JVM records what a {@link Training} run loads, and a second JVM builds the cache from that. */
final class AotTraining {
    private static final Duration STEP_LIMIT = Duration.ofSeconds(60);

    /** No machine code, since hosts may share a home folder, and no profiles, which would steer the program's JIT. */
    private static final List<String> CLASSES_ONLY = List.of(
            "-XX:+UnlockDiagnosticVMOptions",
            "-XX:-AOTAdapterCaching",
            "-XX:-AOTRecordTraining",
            "-XX:+UseSerialGC",
            "-XX:TieredStopAtLevel=1",
            "-Xmx1g");

    private final Path folder;
    private final Path work;
    private final Path cache;

    /**
     * Prepares a run.
     *
     * @param folder the folder of the {@link AotCache}
     * @param work an empty folder
     * @param cache the file to make
     */
    AotTraining(Path folder, Path work, Path cache) {
        this.folder = folder;
        this.work = work;
        this.cache = cache;
    }

    /** Makes the PEs' cache. The run loads the Vector API, so that one cache serves PEs with it and without. */
    void trainPe() throws IOException, InterruptedException {
        String jar = AotCache.libraryJar().toString();
        JobBuilder builder = Job.builder(Program.mainClass(jar, Training.class.getName()))
                .caches(new StartupCaches(AotCache.libraryJar(), null))
                .arguments(jar)
                .pes(2)
                .jvmOptions(PeCommand.LOAD_VECTOR_API)
                .jvmOptions(CLASSES_ONLY.toArray(new String[0]))
                .jvmOptions("-XX:AOTMode=record", "-XX:AOTConfiguration=" + work.resolve("%p"))
                .output(OutputStream.nullOutputStream())
                .error(OutputStream.nullOutputStream())
                .timeout(STEP_LIMIT);
        System.getenv().keySet().stream().filter(AotTraining::isJobVariable).forEach(v -> builder.environment(v, null));
        try (Job job = builder.start()) {
            JobResult result = job.waitFor();
            if (result.status() != 0) {
                throw new IOException(result.report());
            }
            List<String> words = new ArrayList<>(PeCommand.EXPORTS);
            words.add("-XX:AOTCache=" + cache);
            java("create", work.resolve("pid" + job.pid(0)), jar, words);
        }
    }

    /** Makes the cache of a launcher that runs that kind of program. */
    void trainLauncher(Path program) throws IOException, InterruptedException {
        String classPath = System.getProperty("java.class.path");
        Path recording = work.resolve("recording");
        String caches = "-D" + AotCache.FOLDER_PROPERTY + "=" + folder;
        String library = "-D" + AotCache.LIBRARY_PROPERTY + "=" + AotCache.libraryJar();
        List<String> words = new ArrayList<>(List.of(caches, library, "-Djdk.reflect.useNativeAccessorOnly=true"));
        words.addAll(List.of(AotTraining.class.getName(), "-n", "1", "-Dk=v", program.toString()));
        java("record", recording, classPath, words);
        java("create", recording, classPath, List.of("-XX:AOTCache=" + cache));
    }

    /** The launcher, as it runs while its cache is recorded. */
    public static void main(String[] args) throws InterruptedException {
        HandleShapes.ofSegments();
        // V=1, as the start script sends it.
        CallerEnvironment.changesFrom(Map.of(CallerEnvironment.PART + 1, "Vj0x"));
        Shmemrun.main(args);
    }

    private static void java(String mode, Path recording, String classPath, List<String> rest)
            throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(PeCommand.dieWithParentPrefix());
        command.add(Library.java());
        command.addAll(List.of(PeCommand.NATIVE_ACCESS, PeCommand.NO_PERFORMANCE_DATA));
        command.addAll(CLASSES_ONLY);
        command.addAll(QuickStart.OPTIONS); // A JVM that lacks one of these options must get no cache.
        command.addAll(List.of("-XX:AOTMode=" + mode, "-XX:AOTConfiguration=" + recording, "-cp", classPath));
        command.addAll(rest);
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(recording.resolveSibling("").toFile())
                .redirectInput(ProcessOptions.NO_INPUT)
                .redirectOutput(Redirect.DISCARD)
                .redirectError(Redirect.DISCARD);
        builder.environment().keySet().removeIf(AotTraining::isJobVariable);
        Process process = builder.start();
        if (!process.waitFor(STEP_LIMIT.toSeconds(), TimeUnit.SECONDS) || process.exitValue() != 0) {
            throw new IOException(command + " gave " + process.destroyForcibly().waitFor());
        }
    }

    private static boolean isJobVariable(String name) {
        return name.startsWith("SHMEM_")
                || name.startsWith("SMA_")
                || BatchAllocation.isMarkedBy(name)
                || name.startsWith(Shmemrun.HIDDEN)
                || name.startsWith(CallerEnvironment.PART);
    }
}
