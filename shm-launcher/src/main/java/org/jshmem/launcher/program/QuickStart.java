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
            "-XX:CompileCommand=CompileThresholdScaling,jdk.internal.classfile.*::*,20.0",
            // While the JIT compiles, it has a PE's CPU, and all wait for that PE. So it compiles each layer of a wait
            // once, and not again inside every caller.
            "-XX:CompileCommand=dontinline,org.jshmem.atomics.sync.Wait::await",
            "-XX:CompileCommand=dontinline,org.jshmem.atomics.sync.Wait::block",
            "-XX:CompileCommand=dontinline,org.jshmem.atomics.sync.Rendezvous::meet",
            "-XX:CompileCommand=dontinline,org.jshmem.atomics.sync.FlatRendezvous::isOver",
            "-XX:CompileCommand=dontinline,org.jshmem.internal.waiting.ElementWait::isOver",
            "-XX:CompileCommand=dontinline,org.jshmem.internal.waiting.ElementWait::await");

    private QuickStart() {}
}
