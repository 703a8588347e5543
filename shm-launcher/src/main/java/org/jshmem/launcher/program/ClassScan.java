package org.jshmem.launcher.program;

import java.io.File;
import java.lang.classfile.ClassFile;
import java.lang.classfile.constantpool.ClassEntry;
import java.lang.classfile.constantpool.MemberRefEntry;
import java.lang.classfile.constantpool.PoolEntry;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Follows the references in a program's class files, from the classes at which the program starts. */
final class ClassScan {
    /** Reading these takes a third as long as loading the Vector API, which a larger program then gets anyway. */
    private static final int CLASSES_WORTH_READING = 32;

    private static final String VECTOR_API = "jdk/incubator/vector/";
    private static final String LISTENERS = "META-INF/services/org.jshmem.ShmemListener";

    private final ClassPath program;
    private final ClassPath library;
    private final Set<String> seen = new HashSet<>();
    private final Deque<String> unread = new ArrayDeque<>();
    private final Set<File> classFiles = new HashSet<>();
    private int classesRead;
    private boolean loadsByName;
    private boolean usesVectorApi;

    /**
     * Prepares a scan.
     *
     * @param library what comes before the program on a PE's class path; its classes are not read
     * @param roots the names of the classes at which the program starts
     */
    ClassScan(ClassPath program, ClassPath library, List<String> roots) {
        this.program = program;
        this.library = library;
        loadsByName = program.find(LISTENERS) != null;
        for (String root : roots) {
            follow(root.replace('.', '/'));
        }
    }

    /** False only for a small program that loads no class by name and has no reference to the Vector API. */
    boolean mayUseVectorApi() {
        while (!usesVectorApi && !loadsByName && classesRead <= CLASSES_WORTH_READING) {
            if (unread.isEmpty()) {
                return false;
            }
            read(unread.remove());
        }
        return true;
    }

    /** The class files that the program may load from the folders of its class path. */
    Set<File> classFilesInFolders() {
        while (!unread.isEmpty()) {
            read(unread.remove());
        }
        for (ClassPath.Entry entry : program.entries()) {
            if (loadsByName && entry.isFolder()) {
                for (String name : entry.names()) {
                    if (name.endsWith(".class")) {
                        classFiles.add(new File(entry.file, name));
                    }
                }
            }
        }
        return classFiles;
    }

    private void follow(String className) {
        usesVectorApi |= className.startsWith(VECTOR_API);
        if (!className.startsWith("java/") && seen.add(className)) {
            unread.add(className + ".class");
        }
    }

    private void read(String name) {
        ClassPath.Entry entry = library.find(name) == null ? program.find(name) : null;
        byte[] bytes = entry == null ? null : entry.read(name);
        if (entry == null || bytes == null) {
            return;
        }
        classesRead++;
        if (entry.isFolder()) {
            classFiles.add(new File(entry.file, name));
        }
        try {
            for (PoolEntry constant : ClassFile.of().parse(bytes).constantPool()) {
                if (constant instanceof ClassEntry type) {
                    follow(type.asInternalName());
                } else if (constant instanceof MemberRefEntry member) {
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
