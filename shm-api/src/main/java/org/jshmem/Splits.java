package org.jshmem;

import java.util.Arrays;
import java.util.Optional;
import org.jshmem.heap.Memory;

/**
 * Making and destroying teams. Every split is one by colour and key: each of the parent's members takes a slot, and
 * brings its colour, key and slot to one meeting of the parent.
 */
final class Splits {
    private static final int NO_TEAM = -1;

    /** A payload has these three words for each team that the call makes. */
    private static final long COLOR = 0;

    private static final long KEY = 8;
    private static final long SLOT = 16;
    private static final long WISH_BYTES = 24;

    /** The team that a member wants to be in, and its rank there. */
    private record Wish(int color, int key) {}

    private Splits() {}

    static Team byColor(Crew parent, int color, int key) {
        parent.enter(Call.SPLIT, Hooks.NO_PE, 0);
        try {
            if (color < 0) {
                throw parent.refuse(
                        new IllegalArgumentException("split: the color is " + color + ", but must be 0 or more"));
            }
            return form(parent, Call.SPLIT, new Wish(color, key))[0];
        } finally {
            parent.leave();
        }
    }

    static Optional<Team> strided(Crew parent, int start, int stride, int size) {
        parent.enter(Call.SPLIT_STRIDED, Hooks.NO_PE, 0);
        try {
            long last = start + (size - 1L) * stride;
            if (size < 1
                    || (stride == 0 && size > 1)
                    || Math.min(start, last) < 0
                    || Math.max(start, last) >= parent.size) {
                throw parent.refuse(new IllegalArgumentException("splitStrided: start " + start + ", stride " + stride
                        + " and size " + size + " must name one or more different PEs, all from 0 to "
                        + (parent.size - 1)));
            }
            int step = size == 1 ? 1 : stride;
            int rank = (parent.me - start) / step;
            boolean member = (parent.me - start) % step == 0 && rank >= 0 && rank < size;
            parent.setArgument(0, start);
            parent.setArgument(1, stride);
            parent.setArgument(2, size);
            Team[] teams = form(parent, Call.SPLIT_STRIDED, new Wish(member ? 0 : NO_TEAM, rank));
            return member ? Optional.of(teams[0]) : Optional.empty();
        } finally {
            parent.leave();
        }
    }

    static Team.Grid grid(Crew parent, int columns) {
        parent.enter(Call.SPLIT_2D, Hooks.NO_PE, 0);
        try {
            if (columns < 1) {
                throw parent.refuse(
                        new IllegalArgumentException("split2d: columns is " + columns + ", but must be 1 or more"));
            }
            int x = parent.me % columns;
            int y = parent.me / columns;
            parent.setArgument(0, columns);
            Team[] teams = form(parent, Call.SPLIT_2D, new Wish(y, x), new Wish(x, y));
            return new Team.Grid(teams[0], teams[1]);
        } finally {
            parent.leave();
        }
    }

    static void destroy(Crew crew) {
        crew.checkLive("destroy");
        if (crew.slot == TeamSlots.WORLD || crew.slot == TeamSlots.SHARED) {
            throw new IllegalStateException("destroy: the world and shared teams cannot be destroyed, only split ones");
        }
        crew.enter(Call.DESTROY, Hooks.NO_PE, 0);
        try {
            crew.session.slots.destroy(crew);
        } finally {
            crew.leave();
        }
    }

    /** Returns a team for each wish that has a colour. If any member has no slot, all throw and keep none. */
    private static Team[] form(Crew parent, Call call, Wish... wishes) {
        TeamSlots slots = parent.session.slots;
        int[] taken = new int[wishes.length];
        int count = 0;
        try {
            try {
                for (int i = 0; i < wishes.length; i++) {
                    long wish = parent.outbox() + i * WISH_BYTES;
                    Memory.setLong(wish + COLOR, wishes[i].color);
                    Memory.setLong(wish + KEY, wishes[i].key);
                    if (wishes[i].color != NO_TEAM) {
                        int slot = slots.take(call.label);
                        taken[count++] = slot;
                        Memory.setLong(wish + SLOT, slot);
                    }
                }
            } catch (OutOfSymmetricMemoryException e) {
                throw parent.refuse(e);
            }
            parent.meet();
        } catch (RuntimeException e) {
            for (int i = 0; i < count; i++) {
                slots.give(taken[i]);
            }
            throw e;
        }
        Team[] teams = new Team[count];
        Arrays.setAll(teams, i -> new Team(join(parent, i * WISH_BYTES, wishes[i].color, taken[i])));
        return teams;
    }

    private static Crew join(Crew parent, long wish, int color, int slot) {
        // The key in the high half and the parent's number in the low, so that one sort orders by both.
        long[] order = new long[parent.size];
        int size = 0;
        for (int member = 0; member < parent.size; member++) {
            if (Memory.getLong(parent.inbox(member) + wish + COLOR) == color) {
                order[size++] = Memory.getLong(parent.inbox(member) + wish + KEY) << Integer.SIZE | member;
            }
        }
        Arrays.sort(order, 0, size);
        int[] pes = new int[size];
        long[] offsets = new long[size];
        int me = 0;
        for (int rank = 0; rank < size; rank++) {
            int member = (int) order[rank];
            pes[rank] = parent.pes[member];
            offsets[rank] =
                    parent.session.slots.offset(pes[rank], (int) Memory.getLong(parent.inbox(member) + wish + SLOT));
            me = member == parent.me ? rank : me;
        }
        return new Crew(parent.session, pes, offsets, me, slot);
    }
}
