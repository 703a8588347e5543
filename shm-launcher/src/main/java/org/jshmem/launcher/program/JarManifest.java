package org.jshmem.launcher.program;

import java.io.File;
import java.io.IOException;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReference;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.StringTokenizer;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.jshmem.launcher.exit.StartException;
import org.jshmem.launcher.linux.JobFiles;
import org.jshmem.launcher.linux.Requirements;
import org.jshmem.launcher.pe.Boot;
import org.jshmem.launcher.pe.LauncherAgent;

/** What a jar's manifest asks of {@code java -jar}. A JVM reads it only after that option, which a PE cannot have. */
final class JarManifest {
    private static final String AGENT_CLASS = "Launcher-Agent-Class";
    private static final String BOOT_CLASS_PATH = "Boot-Class-Path";

    private final Path jar;
    private final Attributes attributes;

    private JarManifest(Path jar, Attributes attributes) {
        this.jar = jar;
        this.attributes = attributes;
    }

    static Executable read(Path jar, JvmOptions jvm, JobFiles files) {
        if (jar.toString().contains(":")) {
            throw StartException.usage("a class path cannot hold '" + jar + "': give it a path without ':'");
        }
        try (JarFile file = new JarFile(jar.toFile(), false)) {
            Manifest manifest = file.getManifest();
            return new JarManifest(jar, manifest == null ? new Attributes() : manifest.getMainAttributes())
                    .executable(jvm, files);
        } catch (IOException e) {
            throw StartException.usage("cannot read '" + jar + "' as a jar (" + e.getMessage() + ")");
        }
    }

    /** The files that an attribute lists, as URLs relative to its jar. */
    static List<File> resolve(String urls, File jar) throws IOException {
        List<File> places = new ArrayList<>();
        URI base = jar.getCanonicalFile().toURI();
        for (StringTokenizer words = new StringTokenizer(urls); words.hasMoreTokens(); ) {
            try {
                String path = base.resolve(words.nextToken()).getPath();
                if (path != null) {
                    places.add(new File(path));
                }
            } catch (IllegalArgumentException e) {
                // Not a URL.
            }
        }
        return places;
    }

    private Executable executable(JvmOptions jvm, JobFiles files) throws IOException {
        String mainClass = attributes.getValue(Attributes.Name.MAIN_CLASS);
        if (mainClass == null) {
            throw StartException.usage("the manifest of '" + jar + "' has no Main-Class: add one, or name the class"
                    + " with -cp " + jar + " MainClass");
        }
        List<String> roots = new ArrayList<>(List.of(mainClass.trim()));
        List<String> options = new ArrayList<>();
        addPackages("Add-Opens", "--add-opens=", jvm, options);
        addPackages("Add-Exports", "--add-exports=", jvm, options);
        String agent = attributes.getValue(AGENT_CLASS);
        if (agent != null) {
            Requirements.requireModules("the jar's " + AGENT_CLASS, "java.instrument");
            roots.add(agent.trim());
            Manifest manifest = agentManifest();
            options.add(
                    "-javaagent:" + files.write("jshmem-agent-", out -> new JarOutputStream(out, manifest).close()));
            options.add("-D" + Boot.AGENT_PROPERTY + "=" + agent.trim());
        }
        return new Executable(jar.toString(), List.of(mainClass.trim()), roots, options);
    }

    /** The manifest passes over a package that is not there in silence, where the option would warn or fail. */
    private void addPackages(String attribute, String option, JvmOptions jvm, List<String> options) {
        String packages = attributes.getValue(attribute);
        for (StringTokenizer words = new StringTokenizer(packages == null ? "" : packages); words.hasMoreTokens(); ) {
            String word = words.nextToken();
            String[] parts = word.split("/", -1);
            if (parts.length == 2 && exists(parts[0], parts[1], jvm)) {
                options.add(option + word + "=ALL-UNNAMED");
            }
        }
    }

    private static boolean exists(String module, String packageName, JvmOptions jvm) {
        Optional<ModuleReference> system = ModuleFinder.ofSystem().find(module);
        return system.isPresent()
                ? system.get().descriptor().packages().contains(packageName)
                : jvm.has("--module-path");
    }

    /** For an empty jar through which the JVM hands over an {@code Instrumentation} with the abilities asked for. */
    private Manifest agentManifest() throws IOException {
        Manifest manifest = new Manifest();
        Attributes copy = manifest.getMainAttributes();
        copy.put(Attributes.Name.MANIFEST_VERSION, "1.0");
        copy.putValue("Premain-Class", LauncherAgent.class.getName());
        for (String name : List.of("Can-Redefine-Classes", "Can-Retransform-Classes", "Can-Set-Native-Method-Prefix")) {
            copy.putValue(name, Objects.requireNonNullElse(attributes.getValue(name), "false"));
        }
        String bootPath = attributes.getValue(BOOT_CLASS_PATH);
        if (bootPath != null) {
            List<String> absolute = resolve(bootPath, jar.toFile()).stream()
                    .map(place -> place.toURI().getRawPath())
                    .toList();
            copy.putValue(BOOT_CLASS_PATH, String.join(" ", absolute));
        }
        return manifest;
    }
}
