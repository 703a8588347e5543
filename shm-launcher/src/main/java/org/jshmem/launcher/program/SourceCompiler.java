package org.jshmem.launcher.program;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.JavacTask;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.StringWriter;
import java.lang.classfile.ClassFile;
import java.lang.classfile.constantpool.PoolEntry;
import java.lang.classfile.constantpool.StringEntry;
import java.net.URI;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.zip.ZipOutputStream;
import javax.lang.model.SourceVersion;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;
import org.jshmem.launcher.exit.StartException;
import org.jshmem.launcher.linux.Requirements;
import org.jshmem.launcher.pe.Boot;
import org.jspecify.annotations.Nullable;

/** Compiles a source file once for all PEs, by the rules of {@code java App.java}. */
final class SourceCompiler {
    private static final String[] SHARED_OPTIONS = {"--add-exports=", "--limit-modules="};
    private static final String PATCH_MODULE = "--patch-module=";
    private static final String[] SHARED_PATHS = {"--module-path=", "--upgrade-module-path=", PATCH_MODULE};

    private final Path file;
    private final JavaCompiler compiler;
    private final StandardJavaFileManager files;
    private final List<String> options;
    private final List<JavaFileObject> sources = new ArrayList<>();
    private final StringWriter messages = new StringWriter();
    private final Map<String, ByteArrayOutputStream> classes = new LinkedHashMap<>();

    private SourceCompiler(Path file, JavaCompiler compiler, StandardJavaFileManager files, JvmOptions jvm) {
        this.file = file;
        this.compiler = compiler;
        this.files = files;
        options = options(jvm);
    }

    /** Compiles the file, and the files beside it that it uses, into a jar. */
    static CompiledSource compile(Path file, String classPath, JvmOptions jvm) {
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        String encoding = Objects.requireNonNullElse(jvm.value("-Dfile.encoding"), "UTF-8");
        Charset charset =
                encoding.equals("COMPAT") ? OptionWords.charset() : Charset.forName(encoding, StandardCharsets.UTF_8);
        try (StandardJavaFileManager files = compiler.getStandardFileManager(null, null, charset)) {
            String text = new String(Files.readAllBytes(file), charset);
            return new SourceCompiler(file, compiler, files, jvm).compile(text, classPath);
        } catch (IOException | IllegalArgumentException e) {
            throw new StartException("cannot compile " + file + ": " + e, e);
        }
    }

    /** Those of the JVM's options that the compiler needs too. */
    private static List<String> options(JvmOptions jvm) {
        List<String> options =
                new ArrayList<>(List.of("-g", "-proc:none", "-nowarn", "-Xprefer:source", "-Xlint:-incubating"));
        String current = Integer.toString(Runtime.version().feature());
        String release = Objects.requireNonNullElse(jvm.value("--source"), current);
        // The JDK's own release needs no --release, which is slow and rules out --add-exports.
        options.add(release.equals(current) ? "--source=" + current : "--release=" + release);
        List<String> modules = new ArrayList<>();
        for (String option : jvm.all()) {
            if (option.equals("--enable-preview") || JvmOptions.startsWithAny(option, SHARED_OPTIONS)) {
                options.add(option);
            } else if (JvmOptions.startsWithAny(option, SHARED_PATHS)) {
                int path = option.indexOf('=', option.startsWith(PATCH_MODULE) ? PATCH_MODULE.length() : 0) + 1;
                options.add(option.substring(0, path) + jvm.folder().resolveAll(option.substring(path)));
            } else if (option.startsWith("--add-modules=")) {
                modules.addAll(List.of(option.substring(option.indexOf('=') + 1).split(",", -1)));
            }
        }
        modules.removeAll(List.of("ALL-DEFAULT", "ALL-SYSTEM")); // Only a JVM knows these.
        if (release.equals(current) && Requirements.canLoadModule(Boot.VECTOR_API_MODULE)) {
            modules.add(Boot.VECTOR_API_MODULE);
        }
        if (!modules.isEmpty()) {
            options.add("--add-modules=" + String.join(",", modules));
        }
        return options;
    }

    private CompiledSource compile(String text, String classPath) throws IOException {
        sources.add(new AnyName(file, text));
        // The package says where the tree of sources starts, which the compiler must know before it begins.
        CompilationUnitTree unit = task().parse().iterator().next();
        String packageName = unit.getPackageName() == null ? "" : unit.getPackageName() + ".";
        Path root = sourceRoot(packageName);
        files.setLocationFromPaths(StandardLocation.SOURCE_PATH, List.of(root));
        files.setLocation(StandardLocation.CLASS_PATH, ClassPath.split(Library.classPath() + ":" + classPath));
        if (Files.exists(root.resolve("module-info.java"))) {
            addLibraryModules();
        }
        messages.getBuffer().setLength(0);
        if (!task().call()) {
            throw new StartException(
                    file + " does not compile:\n" + messages.toString().stripTrailing());
        }
        compileNamedClasses(root);
        classes.remove("module-info"); // The program runs on the class path, beside the library.
        ByteArrayOutputStream jar = new ByteArrayOutputStream();
        writeJar(jar);
        List<String> mainClasses = mainClasses(unit, packageName);
        List<String> roots = new ArrayList<>(mainClasses);
        roots.addAll(classes.keySet());
        // The root is there for the program's resources.
        return new CompiledSource(
                jar.toByteArray(),
                classPath + ":" + root,
                mainClasses,
                roots,
                List.of("-Djdk.launcher.sourcefile=" + file));
    }

    private void addLibraryModules() {
        List<String> path = new ArrayList<>(List.of(Library.classPath()));
        for (String option : options) {
            if (option.startsWith("--module-path=")) {
                path.add(option.substring(option.indexOf('=') + 1));
            }
        }
        options.removeIf(option -> option.startsWith("--module-path="));
        options.add("--module-path=" + String.join(":", path));
    }

    /**
     * {@code java} compiles a class when the program first loads it, even by {@code Class.forName}. The PEs cannot, so
     * each source file whose class a string constant names is compiled now. If it fails, it may never be needed.
     */
    private void compileNamedClasses(Path root) {
        Set<String> tried = new HashSet<>();
        for (String name = nextNamedClass(root, tried); name != null; name = nextNamedClass(root, tried)) {
            Map<String, ByteArrayOutputStream> before = new LinkedHashMap<>(classes);
            sources.add(
                    files.getJavaFileObjects(sourceOf(name, root)).iterator().next());
            if (!task().call()) {
                sources.removeLast();
                classes.clear();
                classes.putAll(before);
            }
        }
    }

    private @Nullable String nextNamedClass(Path root, Set<String> tried) {
        for (ByteArrayOutputStream bytes : classes.values()) {
            for (PoolEntry constant : ClassFile.of().parse(bytes.toByteArray()).constantPool()) {
                String name = constant instanceof StringEntry text ? text.stringValue() : "";
                if (tried.add(name)
                        && SourceVersion.isName(name)
                        && !classes.containsKey(name)
                        && sourceOf(name, root).isFile()) {
                    return name;
                }
            }
        }
        return null;
    }

    private static File sourceOf(String className, Path root) {
        return new File(root.toFile(), className.replace('.', '/') + ".java");
    }

    private void writeJar(OutputStream out) throws IOException {
        try (ZipOutputStream jar = new ZipOutputStream(out)) {
            for (Map.Entry<String, ByteArrayOutputStream> compiled : classes.entrySet()) {
                LibraryJar.store(
                        jar,
                        compiled.getKey().replace('.', '/') + ".class",
                        compiled.getValue().toByteArray());
            }
        }
    }

    private JavacTask task() {
        return (JavacTask) compiler.getTask(messages, new InMemory(), null, options, null, sources);
    }

    /** The file's first class, and then the one that has the file's name. */
    private List<String> mainClasses(CompilationUnitTree unit, String packageName) {
        List<String> names = new ArrayList<>();
        for (Tree declaration : unit.getTypeDecls()) {
            if (declaration instanceof ClassTree type
                    && (names.isEmpty() || file.endsWith(type.getSimpleName() + ".java"))) {
                names.add(packageName + type.getSimpleName());
            }
        }
        if (names.isEmpty()) {
            throw new StartException(file + " declares no class and no main method");
        }
        return names;
    }

    private Path sourceRoot(String packageName) {
        Path folder = file.toAbsolutePath().resolveSibling("").normalize();
        String packagePath = packageName.replace('.', '/');
        if (packageName.isEmpty() || !folder.endsWith(packagePath)) {
            return folder;
        }
        return folder.resolve("../".repeat(Path.of(packagePath).getNameCount())).normalize();
    }

    /** A source file whose public class need not have its name. */
    private static final class AnyName extends SimpleJavaFileObject {
        private final Path file;
        private final String text;

        AnyName(Path file, String text) {
            super(file.toUri(), Kind.SOURCE);
            this.file = file;
            boolean isScript = text.startsWith("#!") && !file.toString().endsWith(".java");
            // Editors may save a byte order mark, which javac refuses.
            this.text = isScript ? "//" + text : text.startsWith("\uFEFF") ? text.substring(1) : text;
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
                    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
                    classes.put(className, bytes);
                    return bytes;
                }
            };
        }
    }
}
