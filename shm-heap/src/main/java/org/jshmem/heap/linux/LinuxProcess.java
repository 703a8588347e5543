package org.jshmem.heap.linux;

import java.io.File;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.Path;
import java.util.Optional;

/** What {@code /proc} shows of a process. Another user's, or one that has ended, shows no variables and no files. */
public final class LinuxProcess {
    private final KernelFiles files;

    private LinuxProcess(String folder) {
        files = new KernelFiles(new File("/proc", folder));
    }

    public static LinuxProcess current() {
        return new LinuxProcess("self");
    }

    public long pid() {
        return status("Pid:");
    }

    /** Empty for the first process of a namespace. */
    public Optional<LinuxProcess> parent() {
        long parent = status("PPid:");
        return parent > 0 ? Optional.of(new LinuxProcess(Long.toString(parent))) : Optional.empty();
    }

    /** The owner of the files that the process makes: the last of the four user ids. */
    public long userId() {
        String ids = KernelFiles.valueOf(files.read("status"), "Uid:");
        return KernelFiles.numberAfter(ids.substring(ids.lastIndexOf('\t') + 1), "", -1);
    }

    /** Whether the process was started with this variable, and with the value that the calling process has. */
    public boolean sharesVariable(String name) {
        return "\0".concat(files.read("environ")).contains("\0" + name + "=" + System.getenv(name) + "\0");
    }

    /** Whether the process holds a file open whose path has, or had, the text. */
    public boolean hasOpen(String text) {
        try {
            descriptorOf(text);
            return true;
        } catch (IOException | DirectoryIteratorException none) {
            return false;
        }
    }

    /** The path in {@code /proc} of such a file. */
    public Path descriptorOf(String text) throws IOException {
        return NamelessFile.find(files.file("").toPath(), text);
    }

    private long status(String key) {
        return KernelFiles.numberAfter(files.read("status"), key, -1);
    }
}
