package org.jshmem.tests.profile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jshmem.tests.support.Command;
import org.jshmem.tests.support.Effort;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The page as a browser reads it. */
class ProfilePageTest {
    private static final String HOSTILE = "</title><script>document.body.remove()</script><img src=x> {{map}} $1 &amp;";

    @TempDir
    Path folder;

    @Test
    void aBrowserShowsTheStragglerFirstAndTheArgumentsAsText() throws IOException {
        Optional<Path> chromium = chromium();
        if (chromium.isEmpty()) {
            System.out.println("Skipped the test of profile.html: there is no chromium on the PATH.");
        }
        assumeTrue(chromium.isPresent(), "no chromium on the PATH");
        int pes = Effort.of(4, 64);
        Programs.run(pes, List.of("--profile", folder), "straggler", HOSTILE)
                .run()
                .assertHealthy();

        String page = render(chromium.get(), folder.resolve("profile.html"));

        assertThat(page)
                .containsSubsequence(
                        "<b>PE " + Programs.SLOW_PE + "</b> is the straggler",
                        "waitForTheSlowOne(Programs.java:",
                        "Where did the time go?",
                        "Who is the straggler",
                        "Who talks to whom?",
                        "<title>PE 0 to PE 1: 640 B in 10 calls</title>",
                        "How large are the messages?")
                .contains("&lt;script&gt;document.body.remove()&lt;/script&gt;&lt;img src=x&gt; {{map}} $1 &amp;amp;")
                .doesNotContain("<script", "<img", "<link", "href=", "url(");
        assertThat(Pattern.compile("class=\"cell\"").matcher(page).results()).hasSize(pes);
    }

    private String render(Path chromium, Path page) throws IOException {
        List<String> options = new ArrayList<>(List.of(
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--user-data-dir=" + folder.resolve("browser")));
        if (Files.getAttribute(folder, "unix:uid").equals(0)) {
            options.add("--no-sandbox"); // Chromium does not start as root without it.
        }
        return Command.of(chromium, options, "--dump-dom", page.toUri())
                .run()
                .assertStatus(0)
                .out();
    }

    private static Optional<Path> chromium() {
        return Stream.of(System.getenv("PATH").split(":"))
                .map(folder -> Path.of(folder, "chromium"))
                .filter(Files::isExecutable)
                .findFirst();
    }
}
