package org.jshmem.bench.records;

import static java.lang.Double.doubleToRawLongBits;
import static java.lang.Double.longBitsToDouble;
import static org.jshmem.bench.harness.Workload.Shape.TOGETHER;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jshmem.Team;
import org.jshmem.bench.harness.Pe;
import org.jshmem.bench.harness.Workload;

/** Sends a million particles, in all, to the PEs of their slabs: by {@code route}, and packed for {@code alltoallv}. */
public final class Routes {
    private static final int PARTICLES = 1_000_000;
    private static final int WORDS = 7;

    public static final long BYTES = (long) PARTICLES * WORDS * Long.BYTES;

    private record Particle(long id, double x, double y, double z, double vx, double vy, double vz) {
        int slab(int slabs) {
            return (int) (x * slabs);
        }
    }

    private Routes() {}

    public static Workload route(Pe pe) {
        Team world = pe.shmem.world();
        int pes = pe.count;
        return moves(pe, mine -> world.route(Particle.class, mine, particle -> particle.slab(pes)));
    }

    /** Gives the same list as {@code route}, and does not pack the particles that stay. */
    public static Workload packed(Pe pe) {
        Team world = pe.shmem.world();
        return moves(pe, mine -> {
            List<Particle> staying = new ArrayList<>(mine.size());
            long[][] received = world.alltoallv(pack(mine, pe.me, pe.count, staying));
            int count = staying.size();
            for (long[] words : received) {
                count += words.length / WORDS;
            }
            List<Particle> all = new ArrayList<>(count);
            for (int from = 0; from < received.length; from++) {
                all.addAll(from == pe.me ? staying : List.of());
                unpack(received[from], all);
            }
            return all;
        });
    }

    private static long[][] pack(List<Particle> particles, int me, int pes, List<Particle> staying) {
        int[] counts = new int[pes];
        for (Particle particle : particles) {
            counts[particle.slab(pes)]++;
        }
        long[][] parts = new long[pes][];
        for (int to = 0; to < pes; to++) {
            parts[to] = new long[to == me ? 0 : counts[to] * WORDS];
        }
        int[] ends = new int[pes];
        for (Particle particle : particles) {
            int to = particle.slab(pes);
            if (to == me) {
                staying.add(particle);
                continue;
            }
            long[] words = parts[to];
            int at = ends[to];
            ends[to] = at + WORDS;
            words[at] = particle.id;
            words[at + 1] = doubleToRawLongBits(particle.x);
            words[at + 2] = doubleToRawLongBits(particle.y);
            words[at + 3] = doubleToRawLongBits(particle.z);
            words[at + 4] = doubleToRawLongBits(particle.vx);
            words[at + 5] = doubleToRawLongBits(particle.vy);
            words[at + 6] = doubleToRawLongBits(particle.vz);
        }
        return parts;
    }

    private static void unpack(long[] words, List<Particle> into) {
        for (int at = 0; at < words.length; at += WORDS) {
            into.add(new Particle(
                    words[at],
                    longBitsToDouble(words[at + 1]),
                    longBitsToDouble(words[at + 2]),
                    longBitsToDouble(words[at + 3]),
                    longBitsToDouble(words[at + 4]),
                    longBitsToDouble(words[at + 5]),
                    longBitsToDouble(words[at + 6])));
        }
    }

    private static Workload moves(Pe pe, UnaryOperator<List<Particle>> call) {
        List<Particle> mine = particlesOf(pe.me, pe.count);
        List<List<Particle>> latest = new ArrayList<>(List.of(List.of()));
        return new Workload(
                TOGETHER,
                (_, n) -> {
                    for (int k = 0; k < n; k++) {
                        latest.set(0, List.of()); // Or the collector would copy the last result during the next call.
                        latest.set(0, call.apply(mine));
                    }
                },
                _ -> IntStream.range(0, pe.count)
                        .boxed()
                        .flatMap(from -> particlesOf(from, pe.count).stream())
                        .filter(particle -> particle.slab(pe.count) == pe.me)
                        .toList()
                        .equals(latest.getFirst()));
    }

    private static List<Particle> particlesOf(int pe, int pes) {
        SplittableRandom random = new SplittableRandom(pe);
        List<Particle> particles = new ArrayList<>();
        for (long id = pe; id < PARTICLES; id += pes) {
            double x = random.nextDouble();
            particles.add(new Particle(id, x, x + 1, x + 2, x + 3, x + 4, x + 5));
        }
        return particles;
    }
}
