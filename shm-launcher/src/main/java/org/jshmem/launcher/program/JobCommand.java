package org.jshmem.launcher.program;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jshmem.heap.job.JobSettings;
import org.jshmem.launcher.linux.JobFiles;

/** The command lines of a whole job. Its PEs are numbered from one program to the next. */
public final class JobCommand {
    private final List<PeCommand> programs = new ArrayList<>();
    private final List<PeCommand> byPe = new ArrayList<>();
    private long javaHeapBytes;

    /** Checks every program, and compiles those that are source. */
    public JobCommand(List<JvmRequest> requests, JobSettings settings, JobFiles files) {
        for (JvmRequest request : requests) {
            JvmOptions jvm = new JvmOptions(request, request.applyVariables(new HashMap<>(System.getenv())), settings);
            javaHeapBytes = Math.max(javaHeapBytes, jvm.javaHeapBytes());
            programs.add(new PeCommand(request, jvm, files));
            byPe.addAll(Collections.nCopies(request.pes(), programs.getLast()));
        }
    }

    /** The most that any PE's Java heap takes of its address space. */
    public long javaHeapBytes() {
        return javaHeapBytes;
    }

    /** The requests, each with its compiled program if that is source. */
    public List<JvmRequest> requests() {
        return programs.stream().map(PeCommand::request).toList();
    }

    /** A checksum of each of the programs' files, by its path. */
    public Map<String, Long> checksums() {
        Map<String, Long> all = new TreeMap<>();
        for (PeCommand program : programs) {
            all.putAll(program.checksums());
        }
        return all;
    }

    /** Gives a JVM option to the PEs that have not started yet. */
    public void addOption(String option) {
        for (PeCommand program : programs) {
            program.addOption(option);
        }
    }

    /** Tells the PEs where the job's file is. */
    public void setJobFile(Path file) {
        for (PeCommand program : programs) {
            program.setJobFile(file);
        }
    }

    /** Loads a tool, such as the profiler, into the PEs. */
    public void addTool(Class<?> tool, List<String> jvmOptions) {
        for (PeCommand program : programs) {
            program.addTool(tool, jvmOptions);
        }
    }

    /** A PE's command, with its variables and its working folder. */
    public ProcessBuilder builder(int pe) {
        return byPe.get(pe).builder(pe);
    }
}
