package org.jshmem.launcher.program;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Method;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class QuickStartTest {
    /** A JVM passes over a command for a method that has been renamed, and jobs would only start more slowly. */
    @Test
    void everyMethodThatACompileCommandNamesExists() throws ClassNotFoundException {
        List<MatchResult> named = Pattern.compile("(org\\.jshmem[\\w.]+)::(\\w*)")
                .matcher(String.join(" ", QuickStart.OPTIONS))
                .results()
                .toList();

        assertThat(named).isNotEmpty();
        for (MatchResult name : named) {
            Class<?> type = Class.forName(name.group(1), false, getClass().getClassLoader());
            if (!name.group(2).isEmpty()) {
                assertThat(type.getDeclaredMethods())
                        .extracting(Method::getName)
                        .contains(name.group(2));
            }
        }
    }
}
