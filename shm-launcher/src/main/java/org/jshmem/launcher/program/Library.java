package org.jshmem.launcher.program;

import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.file.Path;
import java.security.CodeSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jshmem.launcher.exit.StartException;
import org.jshmem.launcher.pe.Boot;
import org.jshmem.profile.Profiling;
import org.slf4j.Logger;

/** Where this JVM found the library, be it in jars or in folders of classes. The PEs use the same copy. */
public final class Library {
    /** Each module of the library has this resource, so a new module needs no change here. */
    private static final String MARKER = "META-INF/jshmem/library";

    private Library() {}

    /** What a program compiles against, and runs with under plain {@code java}. */
    public static String classPath() {
        return join(modules(), Logger.class);
    }

    /** The start of a PE's class path, which is all that the AOT cache holds. */
    public static String beforeProgram() {
        return join(modules(), Boot.class);
    }

    /** The end of it: ahead of the program, our SLF4J API would turn off the logging of one that uses 1.7. */
    static String afterProgram(boolean profiled) {
        return profiled ? join(List.of(), Logger.class, Profiling.class) : join(List.of(), Logger.class);
    }

    public static String java() {
        return Path.of(System.getProperty("java.home"), "bin", "java").toString();
    }

    private static List<String> modules() {
        List<String> places = new ArrayList<>();
        try {
            for (URL marker : Collections.list(Library.class.getClassLoader().getResources(MARKER))) {
                String text = marker.toString(); // file:FOLDER/MARKER or jar:file:JAR!/MARKER
                String place = text.substring(0, text.length() - MARKER.length() - 1);
                places.add(path(place.startsWith("jar:") ? place.substring(4, place.length() - 1) : place));
            }
        } catch (IOException e) {
            throw new StartException("cannot read the class path, to find the JShmem jars: " + e, e);
        }
        return places;
    }

    private static String join(List<String> modules, Class<?>... types) {
        Set<String> places = new LinkedHashSet<>(modules);
        for (Class<?> type : types) {
            CodeSource source = type.getProtectionDomain().getCodeSource();
            places.add(
                    path(source == null ? type.toString() : source.getLocation().toString()));
        }
        return String.join(":", places);
    }

    private static String path(String url) {
        if (!url.startsWith("file:") || url.contains("!/")) {
            throw new StartException(url + " is no jar or folder that PEs could load JShmem from: put the JShmem jars"
                    + " on the class path");
        }
        try {
            return Path.of(new URI(url)).toString();
        } catch (URISyntaxException e) {
            return url.substring("file:".length()); // Some class loaders leave spaces unescaped.
        }
    }
}
