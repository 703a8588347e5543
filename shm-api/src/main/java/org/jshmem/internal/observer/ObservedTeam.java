package org.jshmem.internal.observer;

/** What an observer may know of a team. One object stands for the team as long as the team lasts. */
public interface ObservedTeam {
    /** The members' world numbers. Nobody changes the array. */
    int[] pes();

    /** This PE's number in the team. */
    int me();

    boolean isWorld();

    /** A number below {@code JobLayout.TEAM_SLOTS} times the job's PEs that only this member of this team has. */
    int place(int member);
}
