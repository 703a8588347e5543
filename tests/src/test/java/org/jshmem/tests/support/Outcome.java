package org.jshmem.tests.support;

import java.util.List;

/** How a command ended, and what it wrote, read as UTF-8. */
public record Outcome(int status, String out, String err) {
    /** A joining PE prints this after ten seconds, so it comes whenever a busy machine starts the others slowly. */
    private static final String SLOW_JOIN = "(?m)^jshmem: .* goes on waiting\\. (?!.*Came and gone).*\\n";

    public List<String> lines() {
        return out.lines().toList();
    }

    /** Returns this, or fails the test with all of the output. */
    public Outcome assertStatus(int expected) {
        if (status != expected) {
            throw new AssertionError("expected status " + expected + ", but got " + this);
        }
        return this;
    }

    /** Returns this if the status is 0 and standard error is empty, but for the reminder of a slow join. */
    public Outcome assertHealthy() {
        if (!assertStatus(0).err.replaceAll(SLOW_JOIN, "").isEmpty()) {
            throw new AssertionError("expected nothing on standard error, but got " + this);
        }
        return this;
    }

    @Override
    public String toString() {
        return "status " + status + "\n--- standard output\n" + tail(out) + "--- standard error\n" + tail(err);
    }

    private static String tail(String text) {
        return text.substring(Math.max(0, text.length() - 8000));
    }
}
