package org.jshmem.check;

import java.util.Map;
import java.util.WeakHashMap;
import java.util.stream.IntStream;
import org.jshmem.Operation;
import org.jshmem.internal.observer.ObservedTeam;
import org.jshmem.internal.team.TeamSlots;
import org.jspecify.annotations.Nullable;

/**
 * The order that collectives give. Each member leaves its clock in an arrival of its own before the call, and joins
 * those of the members that its result depends on afterwards: the root's for a broadcast, the earlier members' for a
 * scan, and otherwise everybody's. A member has two arrivals for each team, used in turn, since no peer can be two
 * collectives ahead. The detector's monitor guards it.
 */
final class Meetings {
    /** One team's side of this. */
    private static final class Meeting {
        final int[] pes;
        final int[] places;
        final int me;
        Operation operation = Operation.SYNC;
        int root;
        int parity;

        Meeting(int[] pes, int[] places, int me) {
            this.pes = pes;
            this.places = places;
            this.me = me;
        }

        boolean follows(int member) {
            return switch (operation) {
                case BROADCAST -> pes[member] == root;
                case INCLUSIVE_SCAN, EXCLUSIVE_SCAN -> member < me;
                default -> true;
            };
        }

        /** For a team of all PEs: whether it is init's or the world, and orders every PE after every other. */
        boolean ordersAll() {
            return places[me] / pes.length <= TeamSlots.WORLD
                    && operation != Operation.BROADCAST
                    && operation != Operation.INCLUSIVE_SCAN
                    && operation != Operation.EXCLUSIVE_SCAN;
        }
    }

    private final CheckFile file;
    private final Detector detector;
    private final Map<ObservedTeam, Meeting> teams = new WeakHashMap<>();
    private final Meeting startUp;

    /** The collective that orders all, if this PE is in one. Volatile, for a look without the monitor. */
    private volatile @Nullable Meeting ofAll;

    private long meetingsOfAll;

    Meetings(CheckFile file, Detector detector, int me) {
        this.file = file;
        this.detector = detector;
        int[] pes = IntStream.range(0, file.layout.pes()).toArray();
        startUp = new Meeting(pes, pes, me); // The places of slot 0, which is init's, are the PEs' numbers.
    }

    void enter(ObservedTeam team, Operation operation, int root) {
        synchronized (detector) {
            Meeting meeting = meetingOf(team);
            meeting.operation = operation;
            meeting.root = root;
        }
    }

    Operation operation(ObservedTeam team) {
        synchronized (detector) {
            return meetingOf(team).operation;
        }
    }

    /** Here and below, no team means {@code init}. */
    void arrive(@Nullable ObservedTeam team) {
        synchronized (detector) {
            Meeting meeting = meetingOf(team);
            detector.arrive(arrival(meeting, meeting.me));
            if (isOfAll(meeting)) {
                ofAll = meeting;
            }
        }
    }

    void depart(@Nullable ObservedTeam team) {
        synchronized (detector) {
            Meeting meeting = meetingOf(team);
            join(meeting);
            if (isOfAll(meeting)) {
                ofAll = null;
                // Volatile, and before any stamp is dropped: see catchUp.
                Raw.setVolatile(file.base + CheckLayout.WORLD_MEETINGS, ++meetingsOfAll);
                for (int member = 0; member < meeting.pes.length; member++) {
                    detector.raiseFloor(meeting.pes[member], arrival(meeting, member));
                }
            }
            meeting.parity ^= 1;
        }
    }

    /**
     * Call it after an acquire. A peer that has left a barrier drops the stamps from before it, while a thread of this
     * PE may still be in that barrier. Another thread that has missed a flag's stamp so gets the barrier's order now.
     */
    void catchUp() {
        if (ofAll != null) {
            synchronized (detector) {
                Meeting meeting = ofAll;
                if (meeting != null && Raw.getVolatile(file.base + CheckLayout.WORLD_MEETINGS) > meetingsOfAll) {
                    join(meeting);
                }
            }
        }
    }

    private boolean isOfAll(Meeting meeting) {
        return meeting.pes.length == file.layout.pes() && meeting.ordersAll();
    }

    private void join(Meeting meeting) {
        for (int member = 0; member < meeting.pes.length; member++) {
            if (meeting.follows(member)) {
                detector.join(meeting.pes[member], arrival(meeting, member));
            }
        }
    }

    private long arrival(Meeting meeting, int member) {
        return file.base + CheckLayout.arrival(meeting.places[member], meeting.parity);
    }

    private Meeting meetingOf(@Nullable ObservedTeam team) {
        if (team == null) {
            return startUp;
        }
        Meeting meeting = teams.get(team);
        if (meeting == null) {
            meeting = new Meeting(team.pes, team.places, team.me);
            teams.put(team, meeting);
        }
        return meeting;
    }
}
