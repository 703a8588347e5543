package org.jshmem.junit;

import java.io.File;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.management.ManagementFactory;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.security.CodeSource;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jshmem.launcher.Job;
import org.jshmem.launcher.JobBuilder;
import org.jshmem.launcher.Program;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Describes PEs whose JVMs are like the one that runs JUnit. */
final class PeJvms {
    private static final String OPTIONS_PARAMETER = "jshmem.junit.jvmOptions";

    /** These three are for JShmem's own suite, whose test hosts all see JUnit's socket. */
    private static final String HOSTS_PARAMETER = "jshmem.internal.hosts";

    private static final String REMOTE_SHELL_PARAMETER = "jshmem.internal.remoteShell";
    private static final String UCX_PARAMETER = "jshmem.internal.ucx";

    /** Sizes, ports and agents but {@link Coverage}'s are meant for one JVM. The PEs have no module path. */
    private static final Pattern INHERITED = Pattern.compile("(?s)--enable-preview"
            + "|--add-(opens|exports|modules)=(java|jdk)\\..*"
            + "|-D(?!jdk\\.module\\.|java\\.class\\.path|com\\.sun\\.management\\.).*");

    private PeJvms() {}

    static JobBuilder like(ExtensionContext context) {
        Stream<String> inherited = ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
                .filter(INHERITED.asMatchPredicate());
        Stream<String> configured = context.getConfigurationParameter(OPTIONS_PARAMETER).stream()
                .flatMap(Pattern.compile("\\s+")::splitAsStream)
                .filter(option -> !option.isEmpty());
        JobBuilder job = Job.builder(
                        Program.mainClass(classPath(context.getRequiredTestClass()), PeMain.class.getName()))
                .jvmOptions("-ea")
                .jvmOptions(Coverage.JVM_OPTIONS.toArray(String[]::new))
                .jvmOptions(Stream.concat(inherited, configured).toArray(String[]::new))
                .tagOutput(true)
                .output(new Current(() -> System.out))
                .error(new Current(() -> System.err));
        context.getConfigurationParameter(HOSTS_PARAMETER).ifPresent(job::hosts);
        context.getConfigurationParameter(REMOTE_SHELL_PARAMETER).ifPresent(job::remoteShell);
        context.getConfigurationParameter(UCX_PARAMETER).ifPresent(folder -> job.environment("JSHMEM_UCX", folder));
        return job;
    }

    /** Build tools and IDEs give tests a class path, a module path or a class loader of their own. */
    private static String classPath(Class<?> testClass) {
        Set<String> entries = new LinkedHashSet<>();
        for (ClassLoader loader = testClass.getClassLoader(); loader != null; loader = loader.getParent()) {
            if (loader instanceof URLClassLoader urls) {
                Stream.of(urls.getURLs()).forEach(url -> addFile(url, entries));
            }
        }
        entries.add(System.getProperty("java.class.path", ""));
        entries.add(System.getProperty("jdk.module.path", ""));
        CodeSource source = testClass.getProtectionDomain().getCodeSource();
        if (source != null && source.getLocation() != null) {
            addFile(source.getLocation(), entries);
        }
        entries.remove("");
        return String.join(File.pathSeparator, entries);
    }

    private static void addFile(URL url, Set<String> entries) {
        if (url.getProtocol().equals("file")) {
            try {
                entries.add(Path.of(url.toURI()).toString());
            } catch (URISyntaxException e) {
                entries.add(url.getPath()); // The URL's spaces were never escaped.
            }
        }
    }

    /** A job outlives a test, and tools replace the standard streams to capture each test's output. */
    private static final class Current extends OutputStream {
        private final Supplier<PrintStream> stream;

        Current(Supplier<PrintStream> stream) {
            this.stream = stream;
        }

        @Override
        public void write(int b) {
            stream.get().write(b);
        }

        @Override
        public void write(byte[] bytes, int from, int count) {
            stream.get().write(bytes, from, count);
        }

        @Override
        public void flush() {
            stream.get().flush();
        }
    }
}
