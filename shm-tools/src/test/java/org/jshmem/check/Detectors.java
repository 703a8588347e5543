package org.jshmem.check;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.foreign.Arena;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jshmem.internal.element.Element;

/** The detectors of a whole job in one JVM, with the shadow of one array. */
final class Detectors implements AutoCloseable {
    final List<Race> races = new ArrayList<>();
    final CheckFile file;
    final Shadow shadow;

    private final Arena arena = Arena.ofShared();
    private final List<Detector> detectors = new ArrayList<>();

    Detectors(Path path, int pes, Element element, long bytes, long capacity) throws IOException {
        CheckLayout layout = new CheckLayout(pes, capacity);
        try (RandomAccessFile sparse = new RandomAccessFile(path.toFile(), "rw")) {
            sparse.setLength(0);
            sparse.setLength(layout.fileBytes());
        }
        file = new CheckFile(path, pes, arena);
        shadow = Shadow.at(file.base + layout.shadows(), element, bytes, "the test");
        for (int pe = 0; pe < pes; pe++) {
            detectors.add(new Detector(file, pe, () -> Long.MAX_VALUE, this::add));
        }
    }

    Detector of(int pe) {
        return detectors.get(pe);
    }

    /** A scalar access in the default context. */
    void access(int pe, Mode mode, int home, long index) {
        access(pe, mode, home, index, Origin.NO_LANE);
    }

    void access(int pe, Mode mode, int home, long index, int lane) {
        Element element = shadow.element();
        Origin origin = of(pe).origin(new Origin.Description("call", "line", mode, element, 0, lane, Origin.NO_PEER));
        of(pe).access(shadow, home, index << element.shift, 1 << element.shift, origin);
    }

    void sync(List<Integer> members) {
        members.forEach(pe -> of(pe).arrive(arrival(pe)));
        for (int pe : members) {
            for (int peer : members) {
                of(pe).join(peer, arrival(peer));
                if (members.size() == detectors.size()) {
                    of(pe).raiseFloor(peer, arrival(peer));
                }
            }
        }
    }

    /** PE 0's use of one byte of a Java array, for a call that is aimed at that peer. */
    void useBuffer(byte[] array, int index, Mode mode, int peer) {
        Origin origin = of(0).origin(new Origin.Description("call", "line", mode, Element.BYTE, 0, 0, peer));
        of(0).begin(origin, 0);
        of(0).useBuffer(new Buffers.Range(array, 0, index, index + 1), origin);
    }

    /** What the check has said of its own gaps since the last call. */
    String findings() {
        return String.join("\n", file.log.takeFindings());
    }

    long poolBytes() {
        return Raw.get(file.base + CheckLayout.POOL_USED);
    }

    private synchronized void add(Race race) {
        races.add(race);
    }

    private long arrival(int pe) {
        return file.base + CheckLayout.arrival(pe, 0);
    }

    @Override
    public void close() throws IOException {
        arena.close();
        file.close();
    }
}
