package org.jshmem.internal.observer;

/** What an observer may know of a team. One object stands for the team as long as the team lasts. */
public final class ObservedTeam {
    /** The members' world numbers. Nobody changes this array, or the next. */
    public final int[] pes;

    /** For each member, a number below {@code JobLayout.TEAM_SLOTS} times the job's PEs that no other team's has. */
    public final int[] places;

    /** This PE's number in the team. */
    public final int me;

    public final boolean isWorld;

    public ObservedTeam(int[] pes, int[] places, int me, boolean isWorld) {
        this.pes = pes;
        this.places = places;
        this.me = me;
        this.isWorld = isWorld;
    }
}
