package org.jshmem.launcher.output;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes the supervisor's messages, in order, on other threads: the error stream may block. */
public final class Reporter {
    private final LineSink error;
    private final StringBuilder text = new StringBuilder();
    private @Nullable Thread last;

    public Reporter(LineSink error) {
        this.error = error;
    }

    /** Says why the job ends. */
    public void report(List<String> messages) {
        if (!messages.isEmpty()) {
            String joined = String.join("\n" + LineSink.PREFIX, messages);
            text.append(LineSink.PREFIX).append(joined).append('\n');
            warn(joined);
        }
    }

    /** Says something that is no part of the job's result. */
    public void warn(String message) {
        Thread previous = last;
        last = Thread.ofPlatform().name("jshmem-report").daemon().start(() -> {
            try {
                if (previous != null) {
                    previous.join();
                }
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
            error.say(message);
        });
    }

    /** Whether everything has been written. Waits a moment for that. */
    public boolean isDone() throws InterruptedException {
        if (last != null) {
            last.join(10);
        }
        return last == null || !last.isAlive();
    }

    public String text() {
        return text.toString();
    }
}
