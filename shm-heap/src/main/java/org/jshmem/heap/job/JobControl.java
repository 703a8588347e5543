package org.jshmem.heap.job;

import java.io.File;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * The header of the job's file, and the way to its PE blocks. The launcher and the PEs each have their own view.
 *
 * <pre>
 *      0 +--------------+
 *        | magic        |
 *      8 | layout       |  these three never move, so that any release can name any other
 *     16 | release text |
 *    128 +--------------+
 *        | settings     |  PEs, CPUs, heap cap, verbose, heap stride, the launcher's process id,
 *        |              |  whether the file is in a folder, the PEs on this host, the number of named hosts
 *    256 +--------------+
 *        | ending       |  1 once the job is being ended
 *    264 | global exit  |  0, or bit 32 and the status
 *    272 | met          |  1 once the PEs of a joined job have all come
 *    280 | polled       |  1 if one of them has no native access
 *    288 | agent        |  0 until the host's agent serves; then 1, or 2 while far PEs keep it busy
 *    296 | surveys      |  in the file of a launcher across hosts: how often every host has reported
 *    512 +--------------+
 *        | texts        |  the name of the StrideLimit; the file's folder
 *  8 KiB +--------------+
 * </pre>
 */
public final class JobControl {
    /** Waits read this word through their own accesses, and compare it with {@link #AGENT_BUSY}. */
    public static final long AGENT_OFFSET = 288;

    public static final long AGENT_BUSY = 2;

    private static final long AGENT_IDLE = 1;
    private static final long MAGIC = 0x4d454d48534aL; // "JSHMEM"

    private static final long MAGIC_OFFSET = 0;
    private static final long LAYOUT_OFFSET = 8;
    private static final long RELEASE_OFFSET = 16;
    private static final long PES_OFFSET = 128;
    private static final long CPUS_OFFSET = 136;
    private static final long CAP_OFFSET = 144;
    private static final long VERBOSE_OFFSET = 152;
    private static final long STRIDE_OFFSET = 160;
    private static final long LAUNCHER_OFFSET = 168;
    private static final long IN_FOLDER_OFFSET = 176;
    private static final long HOST_PES_OFFSET = 184;
    private static final long HOSTS_OFFSET = 192;
    private static final long ENDING_OFFSET = 256;
    private static final long GLOBAL_EXIT_OFFSET = 264;
    private static final long MET_OFFSET = 272;
    private static final long POLLED_OFFSET = 280;
    private static final long SURVEYS_OFFSET = 296;
    private static final long STRIDE_LIMIT_OFFSET = 512;
    private static final long FOLDER_OFFSET = 1024;

    private final MemorySegment memory;
    private final ControlWords header;
    private final JobSettings settings;
    private final JobLayout layout;

    /** Where to read the heaps, for a view that maps only the control blocks. */
    private @Nullable Path file;

    /**
     * Reads the header at the start of a mapping. Only {@link #pe} needs more of the file than the header.
     *
     * @throws HeapException if it is no job's, or another layout's
     */
    public JobControl(MemorySegment memory) {
        this.memory = memory;
        header = new ControlWords(memory);
        if (memory.byteSize() < JobLayout.HEADER_BYTES || header.get(MAGIC_OFFSET) != MAGIC) {
            throw new HeapException("the file is not a JShmem heap: start the program with shmemrun, or with plain"
                    + " java and no jshmem.* system property");
        }
        if (header.get(LAYOUT_OFFSET) != Version.LAYOUT) {
            throw new HeapException("this library is JShmem " + Version.RELEASE + " with heap layout "
                    + Version.LAYOUT + ", but the job's launcher is JShmem "
                    + header.text(RELEASE_OFFSET, PES_OFFSET).read() + " with heap layout "
                    + header.get(LAYOUT_OFFSET) + ": use the library and the shmemrun of one release");
        }
        settings = new JobSettings(
                (int) header.get(PES_OFFSET),
                (int) header.get(HOST_PES_OFFSET),
                (int) header.get(CPUS_OFFSET),
                header.get(CAP_OFFSET),
                header.get(VERBOSE_OFFSET) != 0);
        layout = new JobLayout(settings.pes(), header.get(STRIDE_OFFSET));
    }

    /** Writes the header of a new job. The folder is null for a memfd. */
    public static JobControl format(
            MemorySegment memory, JobSettings settings, AddressSpace space, @Nullable File folder, long pid) {
        ControlWords header = new ControlWords(memory);
        header.set(LAYOUT_OFFSET, Version.LAYOUT);
        header.text(RELEASE_OFFSET, PES_OFFSET).write(Version.RELEASE);
        header.set(PES_OFFSET, settings.pes());
        header.set(HOST_PES_OFFSET, settings.hostPes());
        header.set(CPUS_OFFSET, settings.cpus());
        header.set(CAP_OFFSET, settings.heapCap());
        header.set(VERBOSE_OFFSET, settings.verbose() ? 1 : 0);
        header.set(STRIDE_OFFSET, space.heapStride());
        header.set(LAUNCHER_OFFSET, pid);
        header.text(STRIDE_LIMIT_OFFSET, FOLDER_OFFSET).write(space.limit().name());
        if (folder != null) {
            header.set(IN_FOLDER_OFFSET, 1);
            header.text(FOLDER_OFFSET, JobLayout.HEADER_BYTES).write(folder.getPath());
        }
        header.set(MAGIC_OFFSET, MAGIC);
        return new JobControl(memory);
    }

    public JobSettings settings() {
        return settings;
    }

    public JobLayout layout() {
        return layout;
    }

    public PeBlock pe(int pe) {
        return new PeBlock(memory.asSlice(JobLayout.peBlockOffset(pe), JobLayout.PE_BLOCK_BYTES));
    }

    /** The ledger at an offset. A view that does not map the heaps gets a copy. */
    public Ledger ledger(long offset) {
        long bytes = Ledger.bytes(settings.pes());
        return new Ledger(
                file == null ? memory.asSlice(offset, bytes) : JobFile.copyOf(file, offset, bytes), settings.pes());
    }

    JobControl readingHeapsFrom(Path file) {
        this.file = file;
        return this;
    }

    public long surveys() {
        return header.get(SURVEYS_OFFSET);
    }

    /** Each survey begins when the one before has ended. */
    public void setSurveys(long count) {
        header.set(SURVEYS_OFFSET, count);
    }

    /** Records where the PEs run, before any starts. A job on the launcher's own host has no such record. */
    public void setHosts(HostMap hosts) {
        for (int pe = 0; pe < settings.pes(); pe++) {
            pe(pe).setHost(hosts.hostOf(pe), hosts.names().get(hosts.hostOf(pe)));
        }
        header.set(HOSTS_OFFSET, hosts.size());
    }

    /** Empty for a job on the launcher's own host. */
    public Optional<HostMap> hosts() {
        if (header.get(HOSTS_OFFSET) == 0) {
            return Optional.empty();
        }
        List<String> names = new ArrayList<>();
        List<Integer> hostOfPe = new ArrayList<>();
        for (int pe = 0; pe < settings.pes(); pe++) {
            hostOfPe.add(pe(pe).host());
            if (hostOfPe.getLast() == names.size()) {
                names.add(pe(pe).hostName());
            }
        }
        return Optional.of(new HostMap(names, hostOfPe));
    }

    /** The number of a PE's host; 0 in a job on one host. */
    public int hostOf(int pe) {
        return spansHosts() ? pe(pe).host() : 0;
    }

    /** The job-wide words that shm-atomics lays out. */
    public ControlWords syncArea() {
        return new ControlWords(header.slice(JobLayout.SYNC_AREA_OFFSET, JobLayout.peBlockOffset(0)));
    }

    public boolean spansHosts() {
        return header.get(HOSTS_OFFSET) > 1;
    }

    /** What a message puts after some PEs' numbers: " on host a", or nothing in a job on the launcher's own host. */
    public String where(BitSet pes) {
        Optional<HostMap> hosts = hosts();
        return hosts.isEmpty() ? "" : " on " + hosts.get().nameHostsOf(pes);
    }

    public String where(int pe) {
        return header.get(HOSTS_OFFSET) == 0 ? "" : " on host " + pe(pe).hostName();
    }

    /** The process that made the file. */
    public long launcherPid() {
        return header.get(LAUNCHER_OFFSET);
    }

    /** The folder whose file system holds the file; empty for a memfd. */
    public Optional<File> folder() {
        return header.get(IN_FOLDER_OFFSET) == 0
                ? Optional.empty()
                : Optional.of(new File(
                        header.text(FOLDER_OFFSET, JobLayout.HEADER_BYTES).read()));
    }

    public StrideLimit strideLimit() {
        return StrideLimit.valueOf(
                header.text(STRIDE_LIMIT_OFFSET, FOLDER_OFFSET).read());
    }

    /** What limits the size of a heap, as a noun phrase. */
    public String strideReason() {
        return strideLimit().description();
    }

    /** For the verbose log, as in {@code 4 heaps of 1073741824 bytes (1 GiB), set by ..., in /dev/shm}. */
    public String describeLayout() {
        return settings.pes() + " heaps of " + Sizes.show(layout.heapStride()) + ", set by " + strideReason() + ", in "
                + folder().map(File::getPath).orElse("a memfd");
    }

    /** Ends the meeting of a joined job, whose header is final from now on. */
    public void markMet(boolean allHaveNativeAccess) {
        header.set(POLLED_OFFSET, allHaveNativeAccess || settings.pes() == 1 ? 0 : 1);
        header.set(MET_OFFSET, 1); // Volatile and last: who sees it sees the rest.
    }

    /** Whether this is a joined job, and all its PEs have come. */
    public boolean hasMet() {
        return header.get(MET_OFFSET) != 0;
    }

    /** Whether some PE cannot wake another process, so that every wait has to poll. */
    public boolean isPolled() {
        return header.get(POLLED_OFFSET) != 0;
    }

    /** Lets the PEs of a job across hosts run their program: every connection has been accounted for. */
    public void markAgentServing() {
        setAgentBusy(false);
    }

    public boolean isAgentServing() {
        return header.get(AGENT_OFFSET) != 0;
    }

    /** Tells waiting PEs whether the agent needs a CPU. */
    public void setAgentBusy(boolean busy) {
        header.set(AGENT_OFFSET, busy ? AGENT_BUSY : AGENT_IDLE);
    }

    /** Tells the PEs that they are about to be ended, so that they do not report each other's leaving. */
    public void markEnding() {
        header.set(ENDING_OFFSET, 1);
    }

    public boolean isEnding() {
        return header.get(ENDING_OFFSET) != 0;
    }

    /** Asks the launcher to end the job with a status from 0 to 255. The first request wins. */
    public void requestGlobalExit(int status) {
        header.compareAndSet(GLOBAL_EXIT_OFFSET, 0, 1L << Integer.SIZE | status);
        markEnding();
    }

    public OptionalInt globalExit() {
        long request = header.get(GLOBAL_EXIT_OFFSET);
        return request == 0 ? OptionalInt.empty() : OptionalInt.of((int) request);
    }
}
