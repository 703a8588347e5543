package org.jshmem.launcher.program;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32;
import java.util.zip.ZipFile;
import org.jshmem.launcher.exit.StartException;

/** Checksums by which hosts find that their copies of some code differ. They leave out times, and the order of files. */
public final class Checksums {
    private Checksums() {}

    /** One checksum of everything in those jars and folders. */
    public static long ofPlaces(Collection<String> places) {
        try (ClassPath classPath = ClassPath.exactly(places)) {
            long sum = 0;
            for (ClassPath.Entry entry : classPath.entries()) {
                if (!entry.isFolder()) {
                    sum += ofJar(entry.file);
                    continue;
                }
                for (String name : entry.names()) {
                    sum += ofFile(new File(entry.file, name));
                }
            }
            return sum;
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    /** A checksum of each jar, and of each class that the program may load from a folder, by the file's path. */
    static Map<String, Long> ofProgram(Executable executable, String libraryJar) {
        Map<String, Long> sums = new HashMap<>();
        try (ClassPath program = ClassPath.of(ClassPath.split(executable.classPath()));
                ClassPath library = ClassPath.exactly(List.of(libraryJar))) {
            for (ClassPath.Entry entry : program.entries()) {
                // A compiled source file is in a nameless jar, which every host has got from the launcher.
                if (!entry.isFolder() && !entry.file.getPath().startsWith("/proc/")) {
                    sums.put(entry.file.getPath(), ofJar(entry.file));
                }
            }
            for (File file : new ClassScan(program, library, executable.roots()).classFilesInFolders()) {
                sums.put(file.getPath(), ofFile(file));
            }
            return sums;
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    private static long ofJar(File file) throws IOException {
        try (ZipFile jar = new ZipFile(file)) {
            return jar.stream()
                    .mapToLong(entry -> (entry.getName().hashCode() | 1L) * entry.getCrc())
                    .sum();
        }
    }

    private static long ofFile(File file) throws IOException {
        CRC32 checksum = new CRC32();
        checksum.update(Files.readAllBytes(file.toPath()));
        return checksum.getValue();
    }

    private static StartException unreadable(IOException cause) {
        return new StartException("cannot read the class path: " + cause, cause);
    }
}
