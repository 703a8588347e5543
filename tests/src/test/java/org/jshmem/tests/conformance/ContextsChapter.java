package org.jshmem.tests.conformance;

import static org.jshmem.tests.conformance.Refusals.illegal;
import static org.jshmem.tests.conformance.Refusals.stale;
import static org.jshmem.tests.conformance.Type.forTypes;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jshmem.Context;
import org.jshmem.LongArray;
import org.jshmem.Shmem;
import org.jshmem.Team;

/** Communication contexts and their sessions. */
abstract class ContextsChapter {
    @OnEveryJob
    void aContextNumbersPesAsItsTeamDoes(Shmem shmem) {
        Team team = Pes.reversed(shmem);
        try (Context context = team.createContext()) {
            assertSame(team, context.team());
            forTypes(type -> {
                Symmetric array = type.alloc(shmem, 1);
                array.on(context, shmem.myPe()).call("put", 0, type.of(shmem.myPe() + 1));
                context.quiet(shmem.myPe());
                team.sync();
                assertEquals(type.listOf(team.myPe() + 1), array.values());
            });
        }
    }

    @OnEveryJob
    void contextsOfEveryKindShareOneDomainOfAtomics(Shmem shmem) {
        LongArray sum = shmem.allocLongs(1);
        List<Context> contexts = new ArrayList<>(List.of(shmem.defaultContext(), shmem.createContext()));
        contexts.add(shmem.createContext(Context.Option.values()));
        Stream.of(Context.Option.values()).forEach(option -> contexts.add(shmem.createContext(option)));
        for (Context context : contexts) {
            assertSame(shmem.world(), context.team());
            context.stopSession();
            context.startSession();
            context.startSession();
            for (int i = 0; i < 1000; i++) {
                sum.on(context, 0).atomicInc(0);
            }
            context.fence();
            context.stopSession();
            context.quiet(new int[0]);
            context.quiet();
        }
        shmem.syncAll();
        assertEquals(6000L * shmem.nPes(), sum.on(0).get(0));
    }

    @OnEveryJob
    void creatingAndClosingAContextIsLocal(Shmem shmem) {
        LongArray hits = shmem.allocLongs(1);
        for (int i = 0; i < 3000 * shmem.myPe(); i++) {
            try (Context context = shmem.createContext()) {
                hits.on(context, shmem.myPe()).atomicInc(0);
            }
        }
        assertEquals(3000L * shmem.myPe(), hits.get(0));
    }

    @OnEveryJob
    void aClosedContextIsRefusedButMayBeClosedAgain(Shmem shmem) {
        LongArray array = shmem.allocLongs(1);
        Context context = shmem.createContext();
        context.close();
        context.close();
        stale(() -> array.on(context, 0), "on", "close");
        stale(context::fence, "fence", "close");
        stale(context::quiet, "quiet", "close");
        stale(() -> context.quiet(0), "quiet", "close");
        stale(context::startSession, "startSession", "close");
    }

    @OnEveryJob
    void aPeOutsideTheContextsTeamIsRefused(Shmem shmem) {
        LongArray array = shmem.allocLongs(1);
        try (Context alone = shmem.world().split(shmem.myPe(), 0).createContext()) {
            assertEquals(shmem.myPe(), array.on(alone, 0).pe());
            illegal(() -> array.on(alone, 1), "on", "1");
            illegal(() -> alone.quiet(0, 1), "quiet", "1");
        }
        shmem.quiet(0, shmem.nPes() - 1);
        illegal(() -> shmem.quiet(0, 77), "quiet", "77");
    }
}
