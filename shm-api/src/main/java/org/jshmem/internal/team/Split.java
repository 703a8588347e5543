package org.jshmem.internal.team;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jshmem.OutOfSymmetricMemoryException;
import org.jshmem.atomics.Words;
import org.jshmem.internal.listener.Listeners;
import org.jspecify.annotations.Nullable;

/**
 * One call that makes teams. Every split is one by colour and key: each of the parent's members takes a slot, and
 * brings its colour, key and slot to one rendezvous of the parent.
 */
public abstract class Split extends Collective {
    private static final int NO_TEAM = -1;

    /** A payload has these three words for each team that the call makes. */
    private static final long COLOR = 0;

    private static final long KEY = 8;
    private static final long SLOT = 16;
    private static final long REQUEST_BYTES = 24;

    /** The team that a member wants to be in, and its rank there. */
    private record Request(int color, int key) {}

    private final TeamSlots slots;
    private final List<Request> requests = new ArrayList<>();
    private final List<TeamState> teams = new ArrayList<>();

    private Split(TeamState parent, TeamSlots slots) {
        super(parent);
        this.slots = slots;
    }

    public static TeamState byColor(TeamState parent, TeamSlots slots, int color, int key) {
        Split split = new Split(parent, slots) {
            @Override
            protected void check() {
                if (color < 0) {
                    throw new IllegalArgumentException("split: the color is " + color + ", but must be 0 or more");
                }
                request(color, key);
            }
        };
        return split.run(CollectiveKind.SPLIT).getFirst();
    }

    /** Returns null on a member that is not in the new team. */
    public static @Nullable TeamState strided(TeamState parent, TeamSlots slots, int start, int stride, int size) {
        Split split = new Split(parent, slots) {
            @Override
            protected void check() {
                long last = start + (size - 1L) * stride;
                if (size < 1
                        || (stride == 0 && size > 1)
                        || Math.min(start, last) < 0
                        || Math.max(start, last) >= parent.size) {
                    throw new IllegalArgumentException("splitStrided: start " + start + ", stride " + stride
                            + " and size " + size + " must name one or more different PEs, all from 0 to "
                            + (parent.size - 1));
                }
                round.setArgument(0, start);
                round.setArgument(1, stride);
                round.setArgument(2, size);
                int step = size == 1 ? 1 : stride;
                int rank = (parent.me - start) / step;
                request((parent.me - start) % step == 0 && rank >= 0 && rank < size ? 0 : NO_TEAM, rank);
            }
        };
        List<TeamState> teams = split.run(CollectiveKind.SPLIT_STRIDED);
        return teams.isEmpty() ? null : teams.getFirst();
    }

    /** Returns this member's row, and then its column. */
    public static List<TeamState> grid(TeamState parent, TeamSlots slots, int columns) {
        Split split = new Split(parent, slots) {
            @Override
            protected void check() {
                if (columns < 1) {
                    throw new IllegalArgumentException("split2d: columns is " + columns + ", but must be 1 or more");
                }
                round.setArgument(0, columns);
                request(parent.me / columns, parent.me % columns);
                request(parent.me % columns, parent.me / columns);
            }
        };
        return split.run(CollectiveKind.SPLIT_2D);
    }

    final void request(int color, int key) {
        requests.add(new Request(color, key));
    }

    /** Makes a team for each request that has a colour. If any member has no slot, all throw and keep none. */
    @Override
    protected final long execute() {
        List<Integer> taken = new ArrayList<>();
        try {
            takeSlots(taken);
            round.agree();
        } catch (RuntimeException e) {
            if (round.leavesInStep(e)) { // Otherwise a peer may have formed the team, and be reading the slot.
                taken.forEach(slots::giveBack);
            }
            throw e;
        }
        for (int i = 0; i < taken.size(); i++) {
            teams.add(join(i * REQUEST_BYTES, requests.get(i).color, taken.get(i)));
        }
        return 0;
    }

    private List<TeamState> run(CollectiveKind kind) {
        run(kind, Listeners.NO_PE, 0);
        return teams;
    }

    private void takeSlots(List<Integer> taken) {
        long at = round.outbox(requests.size() * REQUEST_BYTES);
        try {
            for (Request request : requests) {
                Words.set(at + COLOR, request.color);
                Words.set(at + KEY, request.key);
                if (request.color != NO_TEAM) {
                    taken.add(slots.take(round.kind().label));
                    slots.resetCopies(team.hosts, taken.getLast());
                    Words.set(at + SLOT, taken.getLast());
                }
                at += REQUEST_BYTES;
            }
        } catch (OutOfSymmetricMemoryException e) {
            throw round.refuse(e);
        }
    }

    private TeamState join(long request, int color, int slot) {
        // The key in the high half and the parent's number in the low, so that one sort orders by both.
        long[] order = new long[team.size];
        int size = 0;
        for (int member = 0; member < team.size; member++) {
            if (Words.get(round.inbox(member) + request + COLOR) == color) {
                order[size++] = Words.get(round.inbox(member) + request + KEY) << Integer.SIZE | member;
            }
        }
        Arrays.sort(order, 0, size);
        int[] pes = new int[size];
        long[] offsets = new long[size];
        int me = 0;
        for (int rank = 0; rank < size; rank++) {
            int member = (int) order[rank];
            pes[rank] = team.pes[member];
            offsets[rank] = slots.offset(pes[rank], (int) Words.get(round.inbox(member) + request + SLOT));
            me = member == team.me ? rank : me;
        }
        return slots.create(team.epoch, pes, offsets, me, slot);
    }
}
