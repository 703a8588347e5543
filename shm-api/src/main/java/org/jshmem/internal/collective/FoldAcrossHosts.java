package org.jshmem.internal.collective;

import java.lang.foreign.MemorySegment;
import org.jshmem.atomics.Far;
import org.jshmem.atomics.sync.TeamHosts;
import org.jshmem.heap.Memory;
import org.jshmem.heap.ThisPe;
import org.jshmem.heap.job.Sizes;
import org.jshmem.internal.element.Element;
import org.jshmem.internal.memory.Region;
import org.jshmem.internal.team.CollectiveKind;
import org.jshmem.internal.team.CollectiveRound;
import org.jshmem.internal.team.TeamState;

/**
 * A large {@link Reduction} of one type, on a team that spans hosts. As on one host each member folds one share in team
 * order, so the bits are the same. It gets the far operands of that share, a part at a time, into a Java array. A
 * reduction's result goes once to each host, and a scan's results go back to their members.
 */
final class FoldAcrossHosts {
    /** For all far members together. It stays in the second-level cache. */
    private static final long OPERAND_BYTES = 512 * Sizes.KIB;

    final Element element;

    private final TeamState team;
    private final TeamHosts hosts;
    private final Accumulator accumulator;
    private final long partBytes;
    private final Object operands;
    private final MemorySegment operandBytes;

    /** By member: where its part starts among the operands, in bytes; or -1 if it is on this host. */
    private final long[] places;

    FoldAcrossHosts(TeamState team, TeamHosts hosts, Accumulator accumulator, Element element) {
        this.team = team;
        this.hosts = hosts;
        this.accumulator = accumulator;
        this.element = element;
        int farMembers = 0;
        for (int pe : team.pes) {
            farMembers += ThisPe.isFar(pe) ? 1 : 0;
        }
        partBytes = Sizes.alignUp(OPERAND_BYTES / farMembers, Accumulator.PIECE_BYTES);
        operands = element.access().newArray((int) ((farMembers * partBytes) >> element.shift));
        operandBytes = element.access().segmentOf(operands);
        places = new long[team.size];
        for (int member = 0, far = 0; member < team.size; member++) {
            places[member] = ThisPe.isFar(team.pes[member]) ? far++ * partBytes : -1;
        }
    }

    /** Does all that follows the call's first rendezvous. */
    void run(CollectiveRound round, Region dest, Region source) {
        long end = team.shareStart(team.me + 1, source.bytes());
        for (long at = team.shareStart(team.me, source.bytes()); at < end; at += partBytes) {
            long bytes = Math.min(partBytes, end - at);
            getOperands(source, at, bytes);
            for (long done = 0; done < bytes; done += Accumulator.PIECE_BYTES) {
                int count = (int) (Math.min(Accumulator.PIECE_BYTES, bytes - done) >> element.shift);
                foldPiece(round.kind(), dest, source, at, done, count);
            }
            putResults(round.kind(), dest, at, bytes);
        }
        round.sync();
        if (round.kind() == CollectiveKind.REDUCE && hosts.hasFollowers) {
            copyFarShares(dest, source.bytes());
            round.sync();
        }
    }

    private void getOperands(Region source, long at, long bytes) {
        for (int member = 0; member < team.size; member++) {
            int pe = team.pes[member];
            if (places[member] >= 0) {
                Far.TRANSPORT.get(pe, source.offsetOn(pe) + at, operandBytes, places[member], bytes);
            }
        }
        Far.TRANSPORT.awaitResults();
    }

    /** A far member's result of a scan replaces its operand. */
    private void foldPiece(CollectiveKind kind, Region dest, Region source, long at, long done, int count) {
        for (int member = 0; member < team.size; member++) {
            long from = source.offsetOn(team.pes[member]) + at + done;
            long to = dest.offsetOn(team.pes[member]) + at + done;
            if (places[member] < 0) {
                accumulator.fold(kind, member, from, to, count);
            } else {
                accumulator.fold(kind, member, operands, (int) ((places[member] + done) >> element.shift), count);
            }
        }
        for (int member = 0; kind == CollectiveKind.REDUCE && member < team.size; member++) {
            if (places[member] < 0) {
                accumulator.store(dest.offsetOn(team.pes[member]) + at + done, count);
            }
        }
    }

    private void putResults(CollectiveKind kind, Region dest, long at, long bytes) {
        if (kind == CollectiveKind.REDUCE) {
            hosts.putToLeaders(dest.offset() + at, dest.displacement() + at, bytes);
            return;
        }
        for (int member = 0; member < team.size; member++) {
            int pe = team.pes[member];
            if (places[member] >= 0) {
                Far.TRANSPORT.put(pe, dest.offsetOn(pe) + at, operandBytes, places[member], bytes);
            }
        }
    }

    private void copyFarShares(Region dest, long bytes) {
        for (int member = 0; member < team.size && hosts.leader != ThisPe.NUMBER; member++) {
            long start = team.shareStart(member, bytes);
            if (places[member] >= 0) {
                Memory.copy(
                        dest.offsetOn(hosts.leader) + start,
                        dest.offset() + start,
                        team.shareStart(member + 1, bytes) - start);
            }
        }
    }
}
