package org.jshmem.tests.conformance;

import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.regex.Pattern;
import org.junit.jupiter.api.function.Executable;

/** Checks that a call is refused, and that the message holds each of some regular expressions. */
final class Refusals {
    private Refusals() {}

    static void refused(Class<? extends RuntimeException> kind, Executable call, String... mentions) {
        RuntimeException thrown = assertThrows(kind, call);
        String message = thrown.getMessage();
        assertNotNull(message, "the message");
        for (String mention : mentions) {
            if (!Pattern.compile(mention).matcher(message).find()) {
                throw new AssertionError("the message lacks /" + mention + "/: " + message, thrown);
            }
        }
    }

    static void illegal(Executable call, String... mentions) {
        refused(IllegalArgumentException.class, call, mentions);
    }

    static void outOfBounds(Executable call, String... mentions) {
        refused(IndexOutOfBoundsException.class, call, mentions);
    }

    static void stale(Executable call, String... mentions) {
        refused(IllegalStateException.class, call, mentions);
    }
}
