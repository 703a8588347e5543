package org.jshmem.launcher.output;

import java.nio.file.Path;
import java.util.List;

/**
 * The files that take the PEs' output.
 *
 * @param isFolder whether the path is a folder for a pair of files for each PE, or the start of the name of one each
 */
public record OutputFiles(Path path, boolean isFolder) {
    /** The file for a PE's standard output, then the one for its standard error unless that is the same. */
    List<Path> of(int pe, int pes) {
        if (isFolder) {
            return List.of(path.resolve("pe-" + pe + ".out"), path.resolve("pe-" + pe + ".err"));
        }
        // As in mpirun(1), zeroes on the left keep a listing in order.
        int zeroes = Integer.toString(pes - 1).length() - Integer.toString(pe).length();
        return List.of(Path.of(path + "." + "0".repeat(zeroes) + pe));
    }
}
