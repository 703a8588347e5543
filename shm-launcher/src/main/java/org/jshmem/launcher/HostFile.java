package org.jshmem.launcher;

import java.io.BufferedInputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads a host file in the form of Open MPI ({@code a slots=4 max_slots=8}), of MPICH ({@code a:4}) or of PBS (a line
 * for each slot). What cannot be followed gives an {@link IllegalArgumentException} that names the line.
 */
final class HostFile {
    /** The variable in which PBS names the file of its allocation. */
    static final String PBS_VARIABLE = "PBS_NODEFILE";

    private static final int LARGEST_FILE = 1 << 20;
    private static final int UNSTATED = -1;

    /** Open MPI takes those of C too. */
    private static final Pattern COMMENT = Pattern.compile("(#|//).*|/\\*(?s:.*?)\\*/");

    private static final Pattern SPACES = Pattern.compile("\\h+");
    private static final Pattern SPACED_SIGN = Pattern.compile(" ?([=:]) ?");

    private final Hosts.Tally tally;
    private final List<String> excluded = new ArrayList<>();

    /** For each host, whether it has only one line, and no number in it. */
    private final Map<String, Boolean> isLoneName = new HashMap<>();

    /** A lone name has one slot under MPICH and PBS, but one for each CPU under Open MPI. */
    private boolean loneNameIsOneSlot;

    private HostFile(ThisHost thisHost, boolean loneNameIsOneSlot) {
        tally = new Hosts.Tally(thisHost);
        this.loneNameIsOneSlot = loneNameIsOneSlot;
    }

    static Hosts read(Path file) {
        return read(file, System.getenv(), ThisHost.current());
    }

    static Hosts read(Path file, Map<String, String> environment, ThisHost thisHost) {
        String nodeFile = environment.get(PBS_VARIABLE);
        boolean isOfPbs = nodeFile != null && new File(nodeFile).toPath().equals(file);
        HostFile reader = new HostFile(thisHost, isOfPbs);
        List<String> lines = withoutComments(textOf(file)).lines().toList();
        for (int i = 0; i < lines.size(); i++) {
            String line = SPACES.matcher(lines.get(i)).replaceAll(" ").strip();
            try {
                if (!line.isEmpty()) {
                    reader.readLine(SPACED_SIGN.matcher(line).replaceAll("$1").split(" ", -1));
                }
            } catch (IllegalArgumentException e) {
                throw new IllegalArgumentException("'" + file + "', line " + (i + 1) + ": " + e.getMessage(), e);
            }
        }
        if (reader.isLoneName.isEmpty()) {
            throw new IllegalArgumentException("'" + file + "' names no host: give it a line 'localhost slots=4'");
        }
        return reader.hosts();
    }

    private void readLine(String[] words) {
        if (words[0].startsWith("^")) {
            excluded.addAll(HostNames.expand(words[0].substring(1)));
            return;
        }
        String[] hostAndSlots = words[0].split(":", 2);
        Settings settings = new Settings();
        if (hostAndSlots.length == 2) {
            settings.read("slots=" + hostAndSlots[1]);
            loneNameIsOneSlot = true;
        }
        for (int i = 1; i < words.length; i++) {
            settings.read(words[i]);
        }
        for (String host : HostNames.expand(hostAndSlots[0])) {
            add(settings.user == null ? host : settings.user + "@" + host, settings);
        }
    }

    private void add(String host, Settings settings) {
        int slots = settings.slots != UNSTATED ? settings.slots : settings.limit;
        if (settings.limit != UNSTATED && settings.limit < slots) {
            throw new IllegalArgumentException(
                    "max_slots=" + settings.limit + " is below slots=" + slots + ": raise the one, or lower the other");
        }
        String name = tally.add(host, slots == UNSTATED ? 1 : slots);
        if (settings.limit != UNSTATED) {
            tally.limit(name, settings.limit - slots);
        }
        boolean repeated = isLoneName.containsKey(name);
        isLoneName.put(name, slots == UNSTATED && !repeated);
        loneNameIsOneSlot |= slots == UNSTATED && repeated;
    }

    private Hosts hosts() {
        isLoneName.forEach((name, lone) -> {
            if (lone && !loneNameIsOneSlot) {
                tally.add(name, Hosts.cpus() - 1);
            }
        });
        excluded.forEach(tally::exclude);
        return tally.hosts();
    }

    /** Keeps the line breaks, so that errors have the right numbers. */
    private static String withoutComments(String text) {
        return COMMENT.matcher(text).replaceAll(comment -> comment.group().replaceAll(".+", " "));
    }

    private static String textOf(Path file) {
        try (InputStream in = new BufferedInputStream(new FileInputStream(file.toFile()))) {
            byte[] bytes = in.readNBytes(LARGEST_FILE + 1);
            if (bytes.length > LARGEST_FILE) {
                throw new IllegalArgumentException("'" + file + "' is over 1 MiB, and so no list of hosts");
            }
            String text = new String(bytes, StandardCharsets.UTF_8).replace("\uFEFF", "");
            if (text.indexOf(0) >= 0) {
                throw new IllegalArgumentException("'" + file + "' is not plain text: save it as UTF-8");
            }
            return text;
        } catch (IOException e) {
            throw new IllegalArgumentException("cannot read " + e.getMessage(), e);
        }
    }

    /** What follows a host's name on its line. */
    private static final class Settings {
        int slots = UNSTATED;
        int limit = UNSTATED;

        @Nullable
        String user;

        void read(String word) {
            int equals = word.indexOf('=');
            String key = word.substring(0, Math.max(0, equals))
                    .toLowerCase(Locale.ROOT)
                    .replace('-', '_');
            String value = word.substring(equals + 1);
            switch (key) {
                case "slots", "cpu", "count", "np" -> slots = once(slots, word, value);
                case "max_slots", "slots_max", "max_cpu", "cpu_max", "max_count", "count_max" ->
                    limit = once(limit, word, value);
                case "user", "username", "user_name" -> user = value;
                case "port" ->
                    throw refusal(
                            word,
                            "all hosts share one remote shell: set the host's Port in ~/.ssh/config, or give"
                                    + " --remote-shell 'ssh -p " + value + "'");
                case "ifhn" -> throw refusal(word, "a job's network is chosen by its device: give --network DEVICE");
                case "binding" -> throw refusal(word, "all hosts bind their PEs alike: give --bind-to");
                default ->
                    throw new IllegalArgumentException("'" + word + "' is none of slots=N, max_slots=N and user=NAME:"
                            + " write one host on each line, as in 'a slots=4'");
            }
        }

        private static int once(int before, String word, String value) {
            if (before != UNSTATED) {
                throw new IllegalArgumentException("'" + word + "' gives that number a second time: leave one out");
            }
            return Hosts.count(value);
        }

        private static IllegalArgumentException refusal(String word, String causeAndCure) {
            return new IllegalArgumentException("'" + word + "' cannot be followed, because " + causeAndCure);
        }
    }
}
