package org.jshmem.launcher.program;

import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.constantpool.ClassEntry;
import java.lang.classfile.constantpool.MemberRefEntry;
import java.lang.classfile.constantpool.PoolEntry;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Finds a program's {@link Imports} in the constant pools of its classes. */
final class ImportsScan {
    /*
     * The scan follows references from the main class, so that one program in a jar of many pays only for what it uses.
     * A program that loads classes by name can reach more, and then whole entries of the class path are read:
     *
     * - for the Vector API, the folders and the main class's jar. Libraries that can do without it stay as under java;
     * - for SLF4J, every entry, unless the program has a copy.
     *
     * Our SLF4J API would hide a copy that the program loads itself, as a Spring Boot jar does, because class loaders
     * ask their parent first. So classes that only such a loader can load, as those under BOOT-INF, do not ask for it.
     */
    private static final String SLF4J = "org/slf4j/";
    private static final String VECTOR_API = "jdk/incubator/vector/";
    private static final String CLASS = ".class";

    /** The services whose providers the library loads. */
    private static final List<String> SERVICES = List.of(
            "META-INF/services/org.jshmem.ShmemListener",
            "META-INF/services/org.slf4j.spi.SLF4JServiceProvider",
            "org/slf4j/impl/StaticLoggerBinder.class");

    private final ClassPath classPath;
    private final ClassPath library;
    private final Set<String> seen = new HashSet<>();
    private final Deque<String> unread = new ArrayDeque<>();
    private boolean loadsByName;
    private boolean usesSlf4j;
    private boolean hasSlf4j;
    private boolean usesVectorApi;

    private ImportsScan(ClassPath classPath, ClassPath library) {
        this.classPath = classPath;
        this.library = library;
    }

    /**
     * Scans a program.
     *
     * @param library what comes before the program on the class path
     * @param roots the classes at which it starts, the main class first
     */
    static Imports of(ClassPath classPath, ClassPath library, List<String> roots) {
        return new ImportsScan(classPath, library).from(roots);
    }

    private Imports from(List<String> roots) {
        String mainFile = roots.getFirst().replace('.', '/') + CLASS;
        ClassPath.Entry home = classPath.find(mainFile);
        hasSlf4j = classPath.find(Library.SLF4J) != null;
        for (String service : SERVICES) {
            loadsByName |= classPath.find(service) != null;
        }
        for (String root : roots) {
            unread.add(root.replace('.', '/'));
        }
        while (!unread.isEmpty()) {
            String name = unread.remove() + CLASS;
            ClassPath.Entry entry = library.find(name) == null ? classPath.find(name) : null;
            if (entry != null) {
                read(entry, name, true, true);
            }
        }
        if (loadsByName) {
            for (ClassPath.Entry entry : classPath.entries()) {
                readWhole(entry, entry.isFolder() || entry.equals(home));
            }
        }
        return new Imports(home != null || library.find(mainFile) != null, usesSlf4j && !hasSlf4j, usesVectorApi);
    }

    private void readWhole(ClassPath.Entry entry, boolean isOwnCode) {
        if (hasSlf4j && !isOwnCode) {
            return;
        }
        for (String name : entry.names()) {
            hasSlf4j |= !entry.isFolder() && name.contains("/slf4j-api") && name.endsWith(".jar");
            boolean mayTell = (!hasSlf4j && !usesSlf4j) || (isOwnCode && !usesVectorApi);
            if (mayTell && name.endsWith(CLASS) && library.find(name) == null) {
                read(entry, name, isOwnCode, false);
            }
        }
    }

    private void read(ClassPath.Entry entry, String name, boolean countsVectorApi, boolean follows) {
        byte[] bytes = entry.read(name);
        if (bytes == null) {
            return;
        }
        try {
            ClassModel model = ClassFile.of().parse(bytes);
            boolean isOnClassPath = name.equals(model.thisClass().asInternalName() + CLASS);
            for (PoolEntry constant : model.constantPool()) {
                if (constant instanceof ClassEntry type) {
                    String used = type.asInternalName();
                    usesSlf4j |= isOnClassPath && used.startsWith(SLF4J);
                    usesVectorApi |= countsVectorApi && used.startsWith(VECTOR_API);
                    if (follows && !used.startsWith("java/") && !used.startsWith(SLF4J) && seen.add(used)) {
                        unread.add(used);
                    }
                } else if (follows && constant instanceof MemberRefEntry member) {
                    loadsByName |= isLoadingByName(member);
                }
            }
        } catch (IllegalArgumentException e) {
            // A damaged class, or one for a later Java, is for the JVM to report if the program ever loads it.
        }
    }

    private static boolean isLoadingByName(MemberRefEntry member) {
        return member.name().equalsString("loadClass")
                || member.owner().name().equalsString("java/util/ServiceLoader")
                || (member.name().equalsString("forName")
                        && member.owner().name().equalsString("java/lang/Class"));
    }
}
