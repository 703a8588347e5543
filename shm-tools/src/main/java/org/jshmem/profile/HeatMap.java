package org.jshmem.profile;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Lays out the page's map of the bytes that each PE's calls moved to or from each other PE. Lengths are in pixels. */
final class HeatMap {
    /** In a larger job a row or column stands for several PEs, since a browser cannot draw a million cells. */
    private static final int MOST_ROWS = 64;

    private static final int MARGIN = 44;
    private static final int SIDE = 704;
    private static final int LARGEST_CELL = 76;
    private static final int LABEL_SPACING = 28;
    private static final int LABELLED_CELL = 56;

    record Drawing(
            int width,
            int margin,
            int side,
            int middle,
            List<Tick> ticks,
            List<Cell> cells,
            boolean labelled,
            boolean uniform,
            String least,
            String most) {}

    record Tick(int at, int pe) {}

    record Cell(
            int x,
            int y,
            int size,
            int middleX,
            int middleY,
            String opacity,
            boolean dark,
            String callers,
            String targets,
            String bytes,
            String calls) {}

    private final int pes;
    private final int pesPerRow;
    private final int rows;
    private final int pitch;
    private final long[][] bytes;
    private final long[][] calls;
    private long most;
    private long least = Long.MAX_VALUE;

    HeatMap(int pes, List<Profile.Traffic> traffic) {
        this.pes = pes;
        pesPerRow = Math.ceilDiv(pes, MOST_ROWS);
        rows = Math.ceilDiv(pes, pesPerRow);
        pitch = Math.min(LARGEST_CELL, SIDE / rows);
        bytes = new long[rows][rows];
        calls = new long[rows][rows];
        for (Profile.Traffic each : traffic) {
            if (each.target() >= 0) {
                bytes[each.source() / pesPerRow][each.target() / pesPerRow] += each.bytes();
                calls[each.source() / pesPerRow][each.target() / pesPerRow] += each.count();
            }
        }
        for (long[] row : bytes) {
            for (long amount : row) {
                most = Math.max(most, amount);
                least = amount > 0 ? Math.min(least, amount) : least;
            }
        }
    }

    /** The drawing, or none if no call moved data to a particular PE. */
    List<Drawing> draw() {
        if (most == 0) {
            return List.of();
        }
        List<Tick> ticks = new ArrayList<>();
        for (int row = 0; row < rows; row += Math.ceilDiv(LABEL_SPACING, pitch)) {
            ticks.add(new Tick(MARGIN + row * pitch + pitch / 2, row * pesPerRow));
        }
        List<Cell> cells = new ArrayList<>();
        for (int row = 0; row < rows; row++) {
            for (int column = 0; column < rows; column++) {
                if (bytes[row][column] > 0) {
                    cells.add(cell(row, column));
                }
            }
        }
        int side = pitch * rows;
        return List.of(new Drawing(
                MARGIN + side + 8,
                MARGIN,
                side,
                MARGIN + side / 2,
                ticks,
                cells,
                pitch >= LABELLED_CELL,
                least == most,
                Units.bytes(least),
                Units.bytes(most)));
    }

    private Cell cell(int row, int column) {
        long amount = bytes[row][column];
        double heat = most == least ? 1 : Math.log((double) amount / least) / Math.log((double) most / least);
        int x = MARGIN + column * pitch;
        int y = MARGIN + row * pitch;
        int size = pitch - Math.ceilDiv(pitch, 20);
        return new Cell(
                x,
                y,
                size,
                x + size / 2,
                y + size / 2,
                String.format(Locale.ROOT, "%.2f", 0.2 + 0.8 * heat),
                heat > 0.5,
                name(row),
                name(column),
                Units.bytes(amount),
                Units.count(calls[row][column]));
    }

    private String name(int row) {
        int first = row * pesPerRow;
        int last = Math.min(first + pesPerRow, pes) - 1;
        return first == last ? "PE " + first : "PEs " + first + "-" + last;
    }
}
