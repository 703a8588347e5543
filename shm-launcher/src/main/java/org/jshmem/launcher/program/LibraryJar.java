package org.jshmem.launcher.program;

import java.io.IOException;
import java.io.OutputStream;
import java.time.LocalDateTime;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.jshmem.launcher.pe.Boot;

/**
 * The jar at the start of every PE's class path: JShmem's classes, and nothing else. The published jars will not do,
 * because their manifests, and whatever has been shaded into them, would hide the program's own.
 *
 * <p>The Java API writes this jar for each job. For the command, the build makes it as {@code lib/pe/library.jar}.
 */
public final class LibraryJar {
    private static final String PACKAGES = "org/jshmem/";

    /** The present time would load the time zones. */
    private static final LocalDateTime NO_TIME = LocalDateTime.of(2000, 1, 1, 0, 0);

    private LibraryJar() {}

    public static void writeTo(OutputStream out) throws IOException {
        Set<String> places = new LinkedHashSet<>(Library.modules());
        places.add(Library.placeOf(Boot.class));
        Set<String> written = new HashSet<>();
        try (ZipOutputStream jar = new ZipOutputStream(out);
                ClassPath library = ClassPath.exactly(places)) {
            store(jar, Library.MARKER, new byte[0]); // A PE may start jobs of its own.
            for (ClassPath.Entry place : library.entries()) {
                for (String name : place.names()) {
                    byte[] bytes = name.startsWith(PACKAGES) && written.add(name) ? place.read(name) : null;
                    if (bytes != null) {
                        store(jar, name, bytes);
                    }
                }
            }
        }
    }

    /** Without compression, which would cost time at both ends. */
    static void store(ZipOutputStream jar, String name, byte[] bytes) throws IOException {
        CRC32 checksum = new CRC32();
        checksum.update(bytes);
        ZipEntry entry = new ZipEntry(name);
        entry.setMethod(ZipEntry.STORED);
        entry.setSize(bytes.length);
        entry.setCrc(checksum.getValue());
        entry.setTimeLocal(NO_TIME);
        jar.putNextEntry(entry);
        jar.write(bytes);
    }
}
