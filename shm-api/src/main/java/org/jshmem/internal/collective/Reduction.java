package org.jshmem.internal.collective;

import java.util.EnumMap;
import java.util.Map;
import org.jshmem.Op;
import org.jshmem.atomics.ElementAccess;
import org.jshmem.heap.Memory;
import org.jshmem.internal.element.Element;
import org.jshmem.internal.listener.Listeners;
import org.jshmem.internal.memory.Region;
import org.jshmem.internal.team.CollectiveKind;
import org.jshmem.internal.team.CollectiveRound;
import org.jshmem.internal.team.Fingerprint;
import org.jshmem.internal.team.TeamState;
import org.jspecify.annotations.Nullable;

/**
 * Reductions and scans of symmetric arrays. Small sources travel with the arrival. Of a large array each member folds
 * one share, for all members' results. Nobody else touches that share, which is why the call works in place.
 */
@SuppressWarnings("NullAway.Init") // The operator is set on entry, and the windows before a large fold.
public final class Reduction extends ArrayCollective implements Fold.Source, Fold.Sink {
    private final Fold fold = new Fold();
    private final PayloadFold small;
    private final FanOut fanOut;

    /** Made on first use for each type, since across hosts a window has a buffer. */
    private final Map<Element, FanIn> windows = new EnumMap<>(Element.class);

    private Op op;
    private FanIn window;

    public Reduction(TeamState team) {
        super(team);
        small = new PayloadFold(team, round, fold);
        fanOut = new FanOut(team, round);
    }

    public void run(CollectiveKind kind, Op op, @Nullable Region dest, @Nullable Region source) {
        enter(kind, Listeners.NO_PE, bytesOf(source), dest, source);
        this.op = op;
        perform();
    }

    @Override
    protected void check() {
        super.check();
        source.element.checkReducible(round.kind().label, op, source.length);
        checkInPlaceOrApart();
    }

    @Override
    protected long execute() {
        fold.start(round.kind().operation, source.element, op);
        setArguments(source.length);
        int fingerprint = Fingerprint.of(round.kind(), source.element, op);
        if (source.bytes() <= CollectiveRound.SMALL_BYTES) {
            ElementAccess access = source.element.access();
            Memory.copy(source.offset(), round.outbox(source.bytes()), source.bytes());
            Object result = small.agreeAndFold(fingerprint, access, (int) source.length);
            access.store(result, 0, dest.offset(), (int) source.length);
        } else {
            round.agree(fingerprint);
            foldShare();
        }
        return 0;
    }

    @Override
    public void load(int member, long index, Object piece, int count) {
        window.load(source, member, index, piece, count);
    }

    @Override
    public void storeTotal(long index, Object piece, int count) {
        for (int pe : fanOut.nearPes()) {
            dest.element.access().store(piece, 0, dest.offsetOn(pe) + (index << dest.element.shift), count);
        }
    }

    @Override
    public void storePrefix(int member, long index, Object piece, int count) {
        window.store(dest, member, index, piece, count);
    }

    private void foldShare() {
        int shift = source.element.shift;
        boolean reduces = round.kind() == CollectiveKind.REDUCE;
        window = windowFor(source.element);
        long end = team.shareStart(team.me + 1, source.bytes()) >> shift;
        for (long start = team.shareStart(team.me, source.bytes()) >> shift, count; start < end; start += count) {
            count = Math.min(window.windowLength, end - start);
            window.open(source, start, count);
            fold.run(this, this, team.size, start, start + count);
            if (reduces) {
                fanOut.send(dest.displacement() + (start << shift), count << shift);
            } else {
                window.writeBack(dest, count);
            }
        }
        if (!reduces) {
            round.sync();
            return;
        }
        for (int member = 0; member < team.size; member++) {
            long start = team.shareStart(member, source.bytes());
            fanOut.expect(member, dest.displacement() + start, team.shareStart(member + 1, source.bytes()) - start);
        }
        fanOut.complete();
    }

    private FanIn windowFor(Element element) {
        FanIn known = windows.get(element);
        if (known == null) {
            known = new FanIn(team, element);
            windows.put(element, known);
        }
        return known;
    }
}
