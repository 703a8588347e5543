package org.jshmem.launcher.program;

import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.file.Path;
import java.security.CodeSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jshmem.launcher.exit.StartException;

/** Where this JVM found the library, be it in jars or in folders of classes. The PEs use the same copy. */
public final class Library {
    /** Each module of the library has this resource, so a new module needs no change here. */
    static final String MARKER = "META-INF/jshmem/library";

    private Library() {}

    /** What a program compiles against, and runs with under plain {@code java}. */
    public static String classPath() {
        return String.join(":", modules());
    }

    /** The jar or folder that a class came from. */
    public static String placeOf(Class<?> type) {
        CodeSource source = type.getProtectionDomain().getCodeSource();
        return path(source == null ? type.toString() : source.getLocation().toString());
    }

    public static String java() {
        return Path.of(System.getProperty("java.home"), "bin", "java").toString();
    }

    /** The jars and folders of this JVM's class path that hold a module of the library. */
    public static List<String> modules() {
        List<String> places = new ArrayList<>();
        try {
            for (URL url : Collections.list(Library.class.getClassLoader().getResources(MARKER))) {
                String text = url.toString(); // file:FOLDER/MARKER or jar:file:JAR!/MARKER
                String place = text.substring(0, text.length() - MARKER.length() - 1);
                places.add(path(place.startsWith("jar:") ? place.substring(4, place.length() - 1) : place));
            }
        } catch (IOException e) {
            throw new StartException("cannot read the class path, to find the JShmem jars: " + e, e);
        }
        return places;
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
