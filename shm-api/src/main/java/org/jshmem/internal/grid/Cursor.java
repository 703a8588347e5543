package org.jshmem.internal.grid;

import java.lang.foreign.MemorySegment;

/** Walks in C order through the bytes of a box's points, a <i>run</i> of adjacent bytes at a time. */
public final class Cursor {
    private final MemorySegment memory;
    private final long runBytes;

    /** For the axes along which one run follows another. The strides count bytes. */
    private final long[] counts;

    private final long[] strides;
    private final long[] coordinates;

    private long runStart;
    private long doneInRun;
    private long remaining;

    /** All points of a box. An element has {@code 1 << shift} bytes. */
    public Cursor(MemorySegment memory, int shift, Layout layout, Box box) {
        this(memory, shift, layout, box, 0, box.points());
    }

    /** The points of a box from its point number {@code from} up to {@code to}. */
    public Cursor(MemorySegment memory, int shift, Layout layout, Box box, long from, long to) {
        this.memory = memory;
        remaining = (to - from) << shift;
        int axes = box.axes();
        long run = 1;
        while (axes > 0 && (box.count(axes - 1) == 1 || layout.stride(axes - 1) == run)) {
            run *= box.count(--axes);
        }
        runBytes = run << shift;
        counts = new long[axes];
        strides = new long[axes];
        coordinates = new long[axes];
        if (remaining == 0) {
            return;
        }
        runStart = layout.indexOf(box) << shift;
        doneInRun = (from % run) << shift;
        long runs = from / run;
        for (int axis = axes - 1; axis >= 0; axis--) {
            counts[axis] = box.count(axis);
            strides[axis] = layout.stride(axis) << shift;
            coordinates[axis] = runs % counts[axis];
            runs /= counts[axis];
            runStart += coordinates[axis] * strides[axis];
        }
    }

    /** All bytes of a segment. */
    public static Cursor of(MemorySegment memory) {
        return new Cursor(memory, 0, new Layout(0, new long[] {1}), Box.range(0, memory.byteSize()));
    }

    /** No bytes. */
    public static Cursor empty() {
        return of(MemorySegment.NULL);
    }

    /** The bytes that are left. */
    public long remaining() {
        return remaining;
    }

    /** The next bytes, as far as they are adjacent. The cursor stays where it is. */
    public MemorySegment nextRun() {
        return memory.asSlice(runStart + doneInRun, leftInRun());
    }

    /** Copies until either cursor ends, and moves both on. */
    public void copyTo(Cursor dest) {
        for (long bytes; (bytes = Math.min(leftInRun(), dest.leftInRun())) > 0; ) {
            MemorySegment.copy(memory, runStart + doneInRun, dest.memory, dest.runStart + dest.doneInRun, bytes);
            advance(bytes);
            dest.advance(bytes);
        }
    }

    private long leftInRun() {
        return Math.min(remaining, runBytes - doneInRun);
    }

    private void advance(long bytes) {
        remaining -= bytes;
        doneInRun += bytes;
        if (doneInRun < runBytes) {
            return;
        }
        doneInRun = 0;
        for (int axis = counts.length - 1; axis >= 0; axis--) {
            runStart += strides[axis];
            if (++coordinates[axis] < counts[axis]) {
                return;
            }
            coordinates[axis] = 0;
            runStart -= counts[axis] * strides[axis];
        }
    }
}
