package org.jshmem.launcher;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jshmem.heap.job.JobLayout;

/** The names in one list of hosts. What is no name gives an {@link IllegalArgumentException}. */
final class HostNames {
    /** A name cannot start with a dash, which a remote shell would take for an option. */
    private static final Pattern NAME = Pattern.compile("\\w[\\w.@-]{0,239}");

    private static final Pattern COMMA_OUTSIDE_BRACKETS = Pattern.compile(",(?![\\d,-]*+])");
    private static final Pattern BRACKETS = Pattern.compile("\\[([^]]*+)]");
    private static final Pattern RANGE = Pattern.compile("(\\d{1,9})(?:-(\\d{1,9}))?");

    /** A list may mention a host once for each of its slots. */
    private static final int MOST_ENTRIES = 64 * JobLayout.MAX_PES;

    private final ThisHost thisHost;
    private final Map<String, String> firstSpelling = new HashMap<>();

    HostNames(ThisHost thisHost) {
        this.thisHost = thisHost;
    }

    /** The one name that stands for a host in the job. The case of a host's name does not count, as in the DNS. */
    String canonical(String name) {
        if (!NAME.matcher(name).matches()) {
            throw new IllegalArgumentException(
                    "'" + name + "' is no host's name: use letters, digits, dots and dashes");
        }
        int hostStart = name.indexOf('@') + 1;
        String key = name.substring(0, hostStart) + name.substring(hostStart).toLowerCase(Locale.ROOT);
        return firstSpelling.computeIfAbsent(key, _ -> thisHost.isCalled(name) ? thisHost.name() : name);
    }

    /** Splits a list at its commas, and spells out Slurm's ranges: {@code a,n[08-10]} is a, n08, n09 and n10. */
    static List<String> expand(String list) {
        List<String> entries = new ArrayList<>();
        for (String entry : COMMA_OUTSIDE_BRACKETS.split(list, -1)) {
            expand(entry.strip(), entries);
        }
        return entries;
    }

    static IllegalArgumentException tooMany() {
        return new IllegalArgumentException("a job has at most " + JobLayout.MAX_PES + " hosts: name fewer");
    }

    private static void expand(String entry, List<String> entries) {
        if (entries.size() == MOST_ENTRIES) {
            throw tooMany();
        }
        Matcher brackets = BRACKETS.matcher(entry);
        if (!brackets.find()) {
            entries.add(entry);
            return;
        }
        for (String item : brackets.group(1).split(",", -1)) {
            Matcher range = RANGE.matcher(item);
            boolean numbers = range.matches();
            int first = numbers ? Integer.parseInt(range.group(1)) : 0;
            int last = numbers && range.group(2) != null ? Integer.parseInt(range.group(2)) : first;
            if (!numbers || last < first) {
                throw new IllegalArgumentException(
                        "'" + entry + "' is no range of hosts: write it as in node[01-04,07]");
            }
            for (int number = first; number <= last; number++) {
                String digits = Integer.toString(number);
                String zeroes = "0".repeat(Math.max(0, range.group(1).length() - digits.length()));
                expand(
                        entry.substring(0, brackets.start()) + zeroes + digits + entry.substring(brackets.end()),
                        entries);
            }
        }
    }
}
