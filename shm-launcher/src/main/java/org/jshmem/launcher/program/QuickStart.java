package org.jshmem.launcher.program;

import java.util.List;

/** The JVM options that go with a PE's AOT cache. They change only how soon a job is up to speed. */
public final class QuickStart {
    public static final List<String> OPTIONS = List.of(
            // Mapped at the address for which it was made, the cache needs no pointer rewritten.
            "-XX:+UnlockDiagnosticVMOptions",
            "-XX:ArchiveRelocationMode=0",
            // It has no profiles to replay.
            "-XX:-AOTReplayTraining",
            "-XX:CompileCommand=quiet",
            // Linking the first native call makes the JDK's class generator look hot.
            "-XX:CompileCommand=CompileThresholdScaling,jdk.internal.classfile.*::*,20.0");

    private QuickStart() {}
}
