package org.jshmem.tests.check;

import java.nio.file.Path;
import org.jshmem.LongArray;
import org.jshmem.Op;
import org.jshmem.Team;
import org.junit.jupiter.api.io.TempDir;

/** What collectives read, write and order. */
abstract class CollectiveRules extends Twins {
    @Checked
    void aBarrierOrdersOnlyItsTeam() throws Exception {
        twins(
                () -> {
                    Team team = shmem.world().split(me == (mended ? 2 : 1) ? 1 : 0, 0);
                    on(0, () -> data.on(1).put(0, 1));
                    team.barrier();
                    data.get(0);
                    team.destroy();
                },
                "PE 0: put, at",
                "PE 1: get, at");
    }

    @Checked
    void eachCollectiveReadsItsSourceAndWritesItsDest(@TempDir Path folder) throws Exception {
        Team world = shmem.world();
        readsAndWrites("broadcast", () -> world.broadcast(flag, data, 1));
        readsAndWrites("reduce", () -> world.reduce(Op.SUM, flag, data));
        readsAndWrites("inclusiveScan", () -> world.inclusiveScan(Op.SUM, flag, data));
        readsAndWrites("exclusiveScan", () -> world.exclusiveScan(Op.SUM, flag, data));
        readsAndWrites("fcollect", () -> world.fcollect(flag, data.slice(1, 2)));
        readsAndWrites("collect", () -> world.collect(flag, data.slice(0, 2 * me + 1 - me / 2)));
        readsAndWrites("alltoall", () -> world.alltoall(flag, data.slice(0, PES)));
        readsAndWrites("alltoallStrided", () -> world.alltoallStrided(flag, data, 2, 2, 1));
        reads("save", () -> world.save(folder.resolve("data.npy"), data));
        writes("load", () -> world.load(folder.resolve("data.npy"), flag));
    }

    @Checked
    void collectivesNeedNoBarrierAroundThem() throws Exception {
        clean(() -> {
            LongArray large = shmem.allocLongs(3000 * PES);
            for (int round = 0; round < 10; round++) {
                large.fill(round);
                shmem.world().reduce(Op.SUM, large);
                shmem.world().broadcast(large, large, round % PES);
                shmem.world().fcollect(large, large.slice(3000L * me, 3000));
                large.get(round);
            }
        });
    }

    @Checked
    void aCollectiveLeavesTheRestOfItsDestAlone() throws Exception {
        clean(() -> {
            data.on((me + 1) % PES).put(7, 1);
            shmem.world().fcollect(data, flag.slice(0, 2));
            shmem.world().reduce(Op.SUM, data, flag.slice(0, 7));
        });
    }

    @Checked
    void aCollectiveOfJavaArraysUsesThem(@TempDir Path folder) throws Exception {
        Team world = shmem.world();
        byte[] bytes = new byte[8];
        usesPendingBuffer("reduce", bytes, () -> world.reduce(Op.SUM, bytes));
        usesPendingBuffer("broadcast", bytes, () -> world.broadcast(bytes, 1));
        usesPendingBuffer("collect", bytes, () -> world.collect(bytes));
        usesPendingBuffer("alltoallv", bytes, () -> world.alltoallv(new byte[][] {{}, bytes, {}}));
        usesPendingBuffer("write", bytes, () -> world.write(folder.resolve("bytes"), bytes));
        clean(() -> {
            data.asBytes().on(me).putNbi(0, bytes);
            world.collect(bytes);
            world.split(me, 0).broadcast(bytes, 0);
        });
    }

    @Checked
    void thoseWhoseResultNeedsEveryMemberOrderTheirEntries(@TempDir Path folder) throws Exception {
        Team world = shmem.world();
        for (Program collective : new Program[] {
            () -> world.reduce(Op.SUM, 1),
            () -> world.reduce(Op.SUM, new int[5000]),
            () -> world.fcollect("text"),
            () -> world.alltoallv(new long[PES][1]),
            () -> world.locate(Op.MAX, me),
            () -> world.write(folder.resolve("bytes"), new byte[1]),
            () -> world.save(folder.resolve("flag.npy"), flag),
            () -> world.load(folder.resolve("flag.npy"), flag),
            () -> world.split2d(2),
            shmem.shared()::sync
        }) {
            twins(
                    () -> {
                        data.set(0, 1);
                        data.on((me + 1) % PES).put(1, 1);
                        collective.run();
                        data.on((me + 1) % PES).get(0);
                        data.get(mended ? 0 : 1);
                    },
                    "the put may still be pending");
        }
    }

    @Checked
    void aBroadcastOrdersItsMembersOnlyAfterTheRoot() throws Exception {
        Team world = shmem.world();
        for (Program broadcast : new Program[] {
            () -> world.broadcast(1L, mended ? 1 : 2),
            () -> world.broadcast("text", mended ? 1 : 2),
            () -> world.broadcast(new int[5000], mended ? 1 : 2)
        }) {
            twins(
                    () -> {
                        on(1, () -> data.set(0, 1));
                        broadcast.run();
                        data.on(1).get(0);
                    },
                    "PE 1: set, at");
        }
    }

    @Checked
    void aScanOrdersAMemberOnlyAfterTheEarlierOnes() throws Exception {
        twins(
                () -> {
                    on(1, () -> data.set(0, 1));
                    shmem.world().exclusiveScan(Op.SUM, 1L);
                    on(mended ? 2 : 0, () -> data.on(1).get(0));
                },
                "PE 1: set, at",
                "PE 0: get, at");
    }

    private void readsAndWrites(String call, Program collective) throws Exception {
        reads(call, collective);
        writes(call, collective);
    }

    private void reads(String call, Program collective) throws Exception {
        twins(
                () -> {
                    on(0, () -> data.on(1).put(2, 1));
                    ifMended(shmem::barrierAll);
                    collective.run();
                },
                "index 2 of PE 1's",
                "PE 1: " + call + ", at " + CollectiveRules.class.getName());
    }

    private void writes(String call, Program collective) throws Exception {
        twins(
                () -> {
                    collective.run();
                    ifMended(shmem::syncAll);
                    on(0, () -> flag.on(2).get(2));
                },
                "PE 2: " + call + ", at " + CollectiveRules.class.getName(),
                "a collective that moves data is not a barrier");
    }
}
