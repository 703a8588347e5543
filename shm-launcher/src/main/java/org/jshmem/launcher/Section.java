package org.jshmem.launcher;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jshmem.launcher.exit.StartException;
import org.jshmem.launcher.program.ProgramSpec;
import org.jshmem.launcher.program.WorkingFolder;
import org.jspecify.annotations.Nullable;

/**
 * One program's part of the command line: options, up to the first other word or {@code --}, then the program and its
 * arguments. A value is the next word, or follows an equals sign, or follows an option of one letter directly.
 *
 * <p>It uses no library, because picocli's start took a sixth of a short job.
 */
final class Section {
    record Given(Option option, String value) {}

    private static final String SEPARATOR = ":";

    private final List<Given> options = new ArrayList<>();
    private final List<String> words = new ArrayList<>();

    /** Removes this section's words from {@code rest}: all of them, or under {@code --mpmd} those before the next lone colon. */
    Section(Deque<String> rest, boolean followsAnother) {
        while (!rest.isEmpty() && rest.getFirst().startsWith("-")) {
            String word = rest.removeFirst();
            if (word.equals("--")) {
                break;
            }
            options.add(parse(word, rest));
        }
        boolean endsAtColon = followsAnother || last(Option.MPMD) != null;
        while (!rest.isEmpty() && !(endsAtColon && rest.getFirst().equals(SEPARATOR))) {
            words.add(rest.removeFirst());
        }
    }

    private static Given parse(String word, Deque<String> rest) {
        Option whole = Option.named(word);
        if (whole != null) {
            if (whole == Option.MCA) {
                rest.pollFirst(); // The key.
            }
            if (whole.takesValue() && rest.isEmpty()) {
                throw StartException.usage(word + " needs a value, " + whole.label + " (see shmemrun --help)");
            }
            return new Given(whole, whole.takesValue() ? rest.removeFirst() : "");
        }
        int equals = word.indexOf('=');
        Option named = equals < 0 ? null : Option.named(word.substring(0, equals));
        if (named != null) {
            if (!named.takesValue()) {
                throw StartException.usage(
                        word.substring(0, equals) + " takes no value: leave out '" + word.substring(equals) + "'");
            }
            return new Given(named, word.substring(equals + 1));
        }
        OpenMpiOptions.refuseIfItHasACure(equals < 0 ? word : word.substring(0, equals));
        Option letter = word.length() > 2 ? Option.named(word.substring(0, 2)) : null;
        // After the letters that are followed by a number, anything else is a misspelt option.
        boolean counts = letter == Option.PES || letter == Option.COPIES || letter == Option.PES_PER_HOST;
        if (letter != null && letter.takesValue() && !(counts && Character.isLetter(word.charAt(2)))) {
            return new Given(letter, word.substring(2));
        }
        throw StartException.usage("Unknown option: '" + word + "' (see shmemrun --help)");
    }

    List<Given> options() {
        return options;
    }

    List<String> all(Option... wanted) {
        List<String> values = new ArrayList<>();
        for (Given given : options) {
            if (List.of(wanted).contains(given.option())) {
                values.add(given.value());
            }
        }
        return values;
    }

    /** The value of the last of those options; null if none is given. */
    @Nullable
    String last(Option... wanted) {
        List<String> values = all(wanted);
        return values.isEmpty() ? null : values.getLast();
    }

    /** Whether an option says how many PEs run this program. */
    boolean hasSize() {
        return last(Option.PES, Option.COPIES, Option.PES_PER_HOST, Option.HOST, Option.HOSTFILE) != null;
    }

    WorkingFolder folder() {
        String name = last(Option.WORKING_FOLDER);
        if (name == null) {
            return WorkingFolder.INHERITED;
        }
        File folder = new File(name).getAbsoluteFile();
        if (!folder.isDirectory() || !folder.canExecute()) {
            throw StartException.usage("--wdir: there is no folder '" + name + "' that the PEs could run in");
        }
        return new WorkingFolder(folder);
    }

    Program program() {
        if (words.isEmpty()) {
            throw StartException.usage(
                    "no program: give App.jar, App.java or -cp PATH MainClass (see shmemrun --help)");
        }
        String name = words.getFirst();
        String classPath = last(Option.CLASS_PATH);
        if (name.endsWith(".java")) {
            return new Program(ProgramSpec.Kind.SOURCE, classPath == null ? "" : classPath, name);
        }
        if (classPath != null) {
            if (name.endsWith(".jar")) {
                throw StartException.usage(
                        "-cp goes with a class's name: add '" + name + "' to the path, and name its main class");
            }
            return Program.mainClass(classPath, name);
        }
        if (name.endsWith(".jar") || Files.isRegularFile(Path.of(folder().resolve(name)))) {
            return Program.jar(Path.of(name));
        }
        return new Program(ProgramSpec.Kind.CLASS, "", name);
    }

    /** The arguments of the program's {@code main}. Call {@link #program} first. */
    List<String> arguments() {
        return words.subList(1, words.size());
    }

    /** Whether the program's arguments have a lone colon and then options, among them a number of PEs. */
    boolean seemsToHoldAnotherProgram() {
        boolean inOptions = false;
        for (int i = 1; i < words.size(); i++) {
            String word = words.get(i);
            inOptions |= words.get(i - 1).equals(SEPARATOR) && word.startsWith("-");
            if (inOptions && word.startsWith("-") && Option.named(word) == Option.PES) {
                return true;
            }
        }
        return false;
    }
}
