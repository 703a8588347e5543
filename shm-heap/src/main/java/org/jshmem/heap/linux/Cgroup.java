package org.jshmem.heap.linux;

import static org.jshmem.heap.linux.KernelFiles.numberAfter;
import static org.jshmem.heap.linux.Machine.UNLIMITED;

import java.io.File;
import java.util.ArrayList;
import java.util.List;

/**
 * A control group with a memory limit.
 *
 * @param path its folder
 * @param limit its limit in bytes
 * @param used the bytes that it holds and that the kernel cannot reclaim
 */
public record Cgroup(String path, long limit, long used) {
    private static final String VERSION_1_MOUNT = "/sys/fs/cgroup/memory";
    private static final String VERSION_2_MOUNT = "/sys/fs/cgroup";

    /** This process's group and those above it, as far as they have a limit. */
    static List<Cgroup> withLimits(KernelFiles files) {
        List<Cgroup> groups = new ArrayList<>();
        for (String line : files.read("proc/self/cgroup").split("\n", -1)) {
            String[] fields = line.split(":", 3); // The hierarchy's number, its controllers, and the group's path.
            if (fields.length < 3) {
                continue;
            }
            if (fields[1].isEmpty()) {
                for (String folder : foldersUpTo(VERSION_2_MOUNT, fields[2], files)) {
                    addVersion2(groups, folder, files);
                }
            } else if (List.of(fields[1].split(",", -1)).contains("memory")) {
                for (String folder : foldersUpTo(VERSION_1_MOUNT, fields[2], files)) {
                    addVersion1(groups, folder, files);
                }
            }
        }
        return groups;
    }

    /** The folders from a group's up to the mount point. */
    private static List<String> foldersUpTo(String mount, String path, KernelFiles files) {
        // A container may have only its own part of the tree mounted, so that the start of the path is missing.
        String visible = path;
        while (!visible.isEmpty() && !files.file(mount.concat(visible)).isDirectory()) {
            int slash = visible.indexOf('/', 1);
            visible = slash < 0 ? "" : visible.substring(slash);
        }
        List<String> folders = new ArrayList<>();
        for (File group = new File("/", visible); group != null; group = group.getParentFile()) {
            folders.add(new File(mount, group.getPath()).getPath());
        }
        return folders;
    }

    private static void addVersion2(List<Cgroup> groups, String folder, KernelFiles files) {
        // Past memory.max the kernel kills. Past memory.high it throttles, and without swap the job then never ends.
        long limit = Math.min(
                files.number(folder + "/memory.max", UNLIMITED), files.number(folder + "/memory.high", UNLIMITED));
        if (limit < UNLIMITED) {
            String stat = files.read(folder + "/memory.stat");
            long reclaimable = numberAfter(stat, "inactive_file ", 0)
                    + numberAfter(stat, "active_file ", 0)
                    + numberAfter(stat, "slab_reclaimable ", 0);
            groups.add(new Cgroup(
                    folder, limit, Math.max(0, files.number(folder + "/memory.current", 0) - reclaimable)));
        }
    }

    /** Version 1 does not say how much of a group's kernel memory is reclaimable, so all of that counts as used. */
    private static void addVersion1(List<Cgroup> groups, String folder, KernelFiles files) {
        long limit = files.number(folder + "/memory.limit_in_bytes", UNLIMITED);
        // The groups above a container's mount point show only in this figure. The true root, which alone has a
        // release_agent, has none above it, and its statistics are slow to read.
        if (folder.equals(VERSION_1_MOUNT)
                && !files.file(folder + "/release_agent").exists()) {
            limit = Math.min(
                    limit, numberAfter(files.read(folder + "/memory.stat"), "hierarchical_memory_limit ", UNLIMITED));
        }
        // "No limit" is written as a number just under 2^63.
        if (limit < UNLIMITED / 2) {
            String stat = files.read(folder + "/memory.stat");
            long reclaimable =
                    numberAfter(stat, "total_inactive_file ", 0) + numberAfter(stat, "total_active_file ", 0);
            long used = files.number(folder + "/memory.usage_in_bytes", 0) - reclaimable;
            groups.add(new Cgroup(folder, limit, Math.max(0, used)));
        }
    }
}
