package org.jshmem.launcher.program;

import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jshmem.heap.job.JobFile;
import org.jshmem.internal.jit.HotMethods;
import org.jshmem.launcher.exit.StartException;
import org.jshmem.launcher.linux.JobFiles;
import org.jshmem.launcher.linux.Requirements;
import org.jshmem.launcher.pe.Boot;
import org.jspecify.annotations.Nullable;

/** The command line of each PE that runs one program. */
public final class PeCommand {
    public static final String NATIVE_ACCESS = "--enable-native-access=ALL-UNNAMED";

    /** Performance data is a file in /tmp, which a killed JVM leaves behind. */
    public static final String NO_PERFORMANCE_DATA = "-XX:-UsePerfData";

    /** Allows the library's shortest loads and stores. Without it they go through a segment. */
    private static final String EXPORT_UNSAFE = "--add-exports=java.base/jdk.internal.misc=ALL-UNNAMED";

    /**
     * Every PE has these, and so must the run that makes an AOT cache. The second allows {@link Boot} to load the Vector
     * API: {@code --add-modules} would print a warning, and rule out the cache.
     */
    public static final List<String> EXPORTS =
            List.of(EXPORT_UNSAFE, "--add-exports=java.base/jdk.internal.module=ALL-UNNAMED");

    /** Has {@link Boot} load the Vector API. That delays a start, so a small program that needs none goes without. */
    public static final String LOAD_VECTOR_API = "-D" + Boot.VECTOR_API_PROPERTY + "=true";

    /** Linux refuses an argument of 128 KiB, and a character takes up to three bytes. */
    private static final int LONGEST_WORD = 32 * 1024;

    private final JvmRequest request;
    private final JvmOptions jvm;
    private final JobFiles files;
    private final Executable executable;
    private final List<String> classPath = new ArrayList<>();
    private final List<String> options = new ArrayList<>();
    private final Map<String, String> longWords = new HashMap<>();
    private final boolean loadsVectorApi;
    private @Nullable Path aotCache;

    /** An agent runs before {@link Boot} can ask to die with the launcher, and may wait there for ever. */
    private final List<String> guard;

    /** Checks the program, and compiles it if it is source. */
    PeCommand(JvmRequest request, JvmOptions jvm, JobFiles files) {
        ProgramSpec program = request.program();
        CompiledSource compiled = request.compiled() != null ? request.compiled() : Executable.compile(program, jvm);
        this.request = request.with(compiled);
        this.jvm = jvm;
        this.files = files;
        if (request.debugger() != null) {
            Requirements.requireModules("--debug", "jdk.jdwp.agent");
        }
        executable = compiled != null ? compiled.writeTo(files) : Executable.of(program, jvm, files);
        JmhProgram.refuse(executable);
        StartupCaches caches = request.caches();
        Path library = caches != null ? caches.libraryJar() : files.write("jshmem-library-", LibraryJar::writeTo);
        try (ClassPath programClasses = ClassPath.of(ClassPath.split(executable.classPath()));
                ClassPath libraryClasses = ClassPath.exactly(List.of(library.toString()))) {
            requireMainClass(program, programClasses);
            loadsVectorApi = new ClassScan(programClasses, libraryClasses, executable.roots()).mayUseVectorApi();
        } catch (IOException e) {
            throw new StartException("cannot read the class path: " + e, e);
        }

        classPath.add(library.toString());
        if (!executable.classPath().equals(library.toString())) { // As for the run that trains an AOT cache.
            classPath.add(executable.classPath());
        }
        addUsersOptions();
        boolean suitsCache = jvm.suitAotCache() && !JvmOptions.hasAny(executable.jvmOptions(), "--", "-javaagent");
        aotCache = caches != null && suitsCache ? caches.aotCache() : null;
        boolean agents = request.debugger() != null || jvm.has("-agent", "-javaagent", "-Xrun");
        guard = agents ? dieWithParentPrefix() : List.of();
    }

    /** What a JVM that the launcher does not start needs, to run as fast as one that it does. */
    public static List<String> optionsForOtherJvms() {
        List<String> options = new ArrayList<>(List.of(NATIVE_ACCESS, EXPORT_UNSAFE));
        options.addAll(HotMethods.jvmOptions());
        return options;
    }

    /** What was asked for, with the compiled program if it is source. */
    JvmRequest request() {
        return request;
    }

    Map<String, Long> checksums() {
        return Checksums.ofProgram(executable, classPath.getFirst());
    }

    void addOption(String option) {
        options.add(option);
    }

    void setJobFile(Path file) {
        options.add("-D" + JobFile.PATH_PROPERTY + "=" + file);
    }

    void addTool(Class<?> tool, List<String> jvmOptions) {
        classPath.add(Library.placeOf(tool));
        options.addAll(jvmOptions);
        if (JvmOptions.hasAny(jvmOptions, "-javaagent")) {
            aotCache = null; // An agent adds a module, and a cache is for one set of modules.
        }
    }

    ProcessBuilder builder(int pe) {
        File folder = request.folder().file();
        ProcessBuilder builder = new ProcessBuilder(words(pe)).directory(folder);
        request.applyVariables(builder.environment());
        if (folder != null) {
            builder.environment().put("PWD", folder.getPath());
        }
        return builder;
    }

    private List<String> words(int pe) {
        List<String> command = new ArrayList<>(guard);
        command.add(Library.java());
        command.add(NATIVE_ACCESS);
        if (!jvm.has("-XX:+UsePerfData")) {
            command.add(NO_PERFORMANCE_DATA);
        }
        command.addAll(jvm.logging());
        JvmRequest.Debugger debugger = request.debugger();
        if (debugger != null && pe == debugger.pe()) {
            command.add("-agentlib:jdwp=transport=dt_socket,server=y,suspend=y,quiet=y,address=127.0.0.1:"
                    + debugger.port());
        } else if (aotCache != null) {
            command.add("-XX:AOTCache=" + aotCache);
            command.addAll(QuickStart.OPTIONS);
        }
        command.addAll(EXPORTS);
        command.addAll(HotMethods.jvmOptions());
        if (loadsVectorApi) {
            command.add(LOAD_VECTOR_API);
        }
        command.addAll(jvm.sizing());
        for (String option : options) {
            command.add(shortened(option));
        }
        command.add("-D" + JobFile.PE_PROPERTY + "=" + pe);
        command.add(
                "-D" + JobFile.PARENT_PROPERTY + "=" + ProcessHandle.current().pid());
        command.addAll(List.of("-cp", shortened(String.join(":", classPath)), Boot.class.getName()));
        command.add(String.join(Boot.BETWEEN_CLASSES, executable.mainClasses()));
        command.addAll(request.arguments());
        return command;
    }

    private void addUsersOptions() {
        options.addAll(executable.jvmOptions());
        for (Iterator<String> words = request.options().iterator(); words.hasNext(); ) {
            String word = words.next();
            // --source is for the compiler. A PE's JVM would take Boot for a source file.
            if (word.equals("--source") && words.hasNext()) {
                words.next();
            } else if (!word.startsWith("--source=")) {
                options.add(word);
            }
        }
        if (jvm.has("-Xrs", "-XX:+ReduceSignalUsage")) {
            options.add("-XX:-ReduceSignalUsage"); // SIGTERM must run the shutdown hooks and flush the output.
        }
    }

    /** A lone word that names no class is more likely a mistyped file, so it is refused as a wrong command line. */
    private static void requireMainClass(ProgramSpec program, ClassPath classes) {
        if (program.kind() == ProgramSpec.Kind.CLASS
                && program.classPath().isEmpty()
                && classes.find(program.name().replace('.', '/') + ".class") == null) {
            throw StartException.usage(
                    "'" + program.name() + "' is no program: give App.jar, App.java or -cp PATH MainClass");
        }
    }

    /** Moves a word that is too long for a command line into an {@code @file}. */
    private String shortened(String word) {
        if (word.length() <= LONGEST_WORD) {
            return word;
        }
        return longWords.computeIfAbsent(word, _ -> {
            byte[] text = OptionWords.quote(word).getBytes(OptionWords.charset());
            return "@" + files.write("jshmem-options-", out -> out.write(text));
        });
    }

    /** The words that make a command die with the thread that starts it; none without a recent {@code setpriv}. */
    public static List<String> dieWithParentPrefix() {
        List<String> prefix = List.of("setpriv", "--pdeathsig", "KILL");
        List<String> trial = new ArrayList<>(prefix);
        trial.add("true");
        try {
            Process process = new ProcessBuilder(trial)
                    .redirectOutput(Redirect.DISCARD)
                    .redirectError(Redirect.DISCARD)
                    .start();
            return process.onExit().join().exitValue() == 0 ? prefix : List.of();
        } catch (IOException e) {
            return List.of();
        }
    }
}
