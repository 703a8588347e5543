package org.jshmem.launcher.program;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.JavacTask;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.StringWriter;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;
import org.jshmem.launcher.exit.StartException;

/** Compiles a source file once for all PEs, by the rules of {@code java App.java}. */
final class SourceCompiler {
    private final Path file;
    private final JavaCompiler compiler;
    private final StandardJavaFileManager files;
    private final JavaFileObject source;
    private final StringWriter messages = new StringWriter();
    private final Map<String, ByteArrayOutputStream> classes = new LinkedHashMap<>();

    private SourceCompiler(Path file, JavaCompiler compiler, StandardJavaFileManager files) throws IOException {
        this.file = file;
        this.compiler = compiler;
        this.files = files;
        source = new AnyName(file, new String(Files.readAllBytes(file), StandardCharsets.UTF_8));
    }

    /** Compiles the file, and the files beside it that it uses, into a jar. */
    static Executable compile(Path file, String classPath, List<String> options, Path jar) {
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        if (compiler == null) {
            throw new StartException("the Java in " + System.getProperty("java.home") + " has no compiler for " + file
                    + ": set JAVA_HOME to a whole JDK, or run a jar");
        }
        try (StandardJavaFileManager files = compiler.getStandardFileManager(null, null, StandardCharsets.UTF_8)) {
            return new SourceCompiler(file, compiler, files).compileTo(jar, classPath, options);
        } catch (IOException | IllegalArgumentException e) {
            throw new StartException("cannot compile " + file + ": " + e, e);
        }
    }

    private Executable compileTo(Path jar, String classPath, List<String> sharedOptions) throws IOException {
        List<String> options = new ArrayList<>(List.of("-g", "-proc:none", "-nowarn", "-Xprefer:source"));
        options.addAll(sharedOptions);
        // The package says where the tree of sources starts, which the compiler must know before it begins.
        CompilationUnitTree unit = task(options).parse().iterator().next();
        String packageName = unit.getPackageName() == null ? "" : unit.getPackageName() + ".";
        Path root = sourceRoot(packageName);
        files.setLocationFromPaths(StandardLocation.SOURCE_PATH, List.of(root));
        files.setLocation(StandardLocation.CLASS_PATH, expand(Library.classPath() + ":" + classPath));
        messages.getBuffer().setLength(0);
        if (!task(options).call()) {
            throw new StartException(
                    file + " does not compile:\n" + messages.toString().stripTrailing());
        }
        try (ZipOutputStream out = new ZipOutputStream(new FileOutputStream(jar.toFile()))) {
            for (Map.Entry<String, ByteArrayOutputStream> compiled : classes.entrySet()) {
                out.putNextEntry(new ZipEntry(compiled.getKey().replace('.', '/') + ".class"));
                compiled.getValue().writeTo(out);
            }
        }
        // The root is there for the program's resources.
        String path = jar + (classPath.isEmpty() ? "" : ":" + classPath) + ":" + root;
        return new Executable(path, packageName + mainClass(unit), List.of());
    }

    private JavacTask task(List<String> options) {
        return (JavacTask) compiler.getTask(messages, new InMemory(), null, options, null, List.of(source));
    }

    /** The file's first class, unless that declares no {@code main} and another has the file's name. */
    private String mainClass(CompilationUnitTree unit) {
        String fileName = String.valueOf(file.getFileName()).replaceFirst("\\.java$", "");
        List<ClassTree> types = new ArrayList<>();
        for (Tree declaration : unit.getTypeDecls()) {
            if (declaration instanceof ClassTree type) {
                types.add(type);
            }
        }
        if (types.isEmpty()) {
            throw new StartException(file + " declares no class and no main method");
        }
        boolean firstHasMain = types.getFirst().getMembers().stream()
                .anyMatch(member ->
                        member instanceof MethodTree method && method.getName().contentEquals("main"));
        boolean hasNamesake =
                types.stream().anyMatch(type -> type.getSimpleName().contentEquals(fileName));
        return hasNamesake && !firstHasMain
                ? fileName
                : types.getFirst().getSimpleName().toString();
    }

    private Path sourceRoot(String packageName) {
        Path folder = file.toAbsolutePath().resolveSibling("").normalize();
        String packagePath = packageName.replace('.', '/');
        if (packageName.isEmpty() || !folder.endsWith(packagePath)) {
            return folder;
        }
        return folder.resolve("../".repeat(Path.of(packagePath).getNameCount())).normalize();
    }

    /** Only the {@code java} and {@code javac} commands know that {@code lib/*} means the jars in that folder. */
    private static List<File> expand(String classPath) {
        List<File> entries = new ArrayList<>();
        for (String entry : classPath.split(":", -1)) {
            File place = new File(entry);
            if (place.getName().equals("*")) {
                File[] jars = place.getAbsoluteFile().getParentFile().listFiles((_, name) -> name.endsWith(".jar"));
                entries.addAll(jars == null ? List.of() : Arrays.asList(jars));
            } else if (!entry.isEmpty()) {
                entries.add(place);
            }
        }
        return entries;
    }

    /** A source file whose public class need not have its name. */
    private static final class AnyName extends SimpleJavaFileObject {
        private final Path file;
        private final String text;

        AnyName(Path file, String text) {
            super(file.toUri(), Kind.SOURCE);
            this.file = file;
            this.text = text;
        }

        @Override
        public String getName() {
            return file.toString();
        }

        @Override
        public CharSequence getCharContent(boolean ignoreEncodingErrors) {
            return text;
        }

        @Override
        public boolean isNameCompatible(String simpleName, Kind kind) {
            return kind == Kind.SOURCE && !simpleName.endsWith("-info");
        }
    }

    /** Keeps the compiled classes off the disk, where a killed launcher would leave them. */
    private final class InMemory extends ForwardingJavaFileManager<StandardJavaFileManager> {
        InMemory() {
            super(files);
        }

        @Override
        public boolean contains(Location location, FileObject object) throws IOException {
            return object instanceof AnyName || super.contains(location, object);
        }

        @Override
        public JavaFileObject getJavaFileForOutput(
                Location location, String className, JavaFileObject.Kind kind, FileObject sibling) {
            return new SimpleJavaFileObject(URI.create("memory:/class"), kind) {
                @Override
                public OutputStream openOutputStream() {
                    return classes.computeIfAbsent(className, _ -> new ByteArrayOutputStream());
                }
            };
        }
    }
}
