import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.jshmem.Op;
import org.jshmem.Shmem;
import org.jshmem.Team;

/**
 * Short-range molecular dynamics: Lennard-Jones atoms in a periodic cube, moved by the leapfrog method.
 *
 * <p>The cube is cut into cells as wide as the force reaches, and each PE has a slab of cells. In every step one {@code
 * route} takes each atom to the PE of its cell, and another takes copies to the PEs of the cells beside it. A reduction
 * of the program's own gives the mean and the variance of the speeds. The energy must stay as it was.
 */
final class MolecularDynamics {
    private static final String USAGE = """
            usage: shmemrun [-n PES] MolecularDynamics.java [SIDE [STEPS]]
              SIDE is the atoms along each edge, 7 to 199, and 20 by default. STEPS is 1 to 99999, and 200 by default.""";

    private static final double SPACING = 1.1;
    private static final double CUTOFF = 2.5;
    private static final double TIME_STEP = 0.004;

    /** The change in the energy, per atom, that steps of this length may cause. */
    private static final double MOST_DRIFT = 0.005;

    record Vector(double x, double y, double z) {
        static final Vector ZERO = new Vector(0, 0, 0);

        Vector plus(double factor, Vector other) {
            return new Vector(x + factor * other.x, y + factor * other.y, z + factor * other.z);
        }

        double squared() {
            return x * x + y * y + z * z;
        }
    }

    record Atom(int id, Vector position, Vector velocity) {}

    /** An atom's place, for a PE whose own atoms may feel it. */
    record Neighbour(int pe, int id, Vector position) {}

    /** Sums of squares would lose the variance to rounding, so this keeps the squared distances from the mean. */
    record Moments(long count, double mean, double squares) {
        static final Moments NONE = new Moments(0, 0, 0);

        Moments merge(Moments other) {
            long total = count + other.count;
            double share = total == 0 ? 0 : (double) other.count / total;
            double gap = other.mean - mean;
            return new Moments(total, mean + gap * share, squares + other.squares + gap * gap * count * share);
        }
    }

    private final Team world;
    private final int side;
    private final double edge;

    /** Along each axis; at least three, so that the cells around one are all different. */
    private final int cells;

    private List<Atom> atoms = new ArrayList<>();

    /** This PE's part of the potential energy, as of the last {@link #accelerate}. */
    private double potential;

    private MolecularDynamics(Team world, int side) {
        this.world = world;
        this.side = side;
        edge = side * SPACING;
        cells = (int) (edge / CUTOFF);
        for (int id = world.myPe(); id < side * side * side; id += world.nPes()) {
            SplittableRandom random = new SplittableRandom(id);
            int layer = id / side / side;
            Vector site = new Vector(layer + 0.5, id / side % side + 0.5, id % side + 0.5);
            Vector velocity = new Vector(random.nextGaussian(), random.nextGaussian(), random.nextGaussian());
            atoms.add(new Atom(id, Vector.ZERO.plus(SPACING, site), velocity));
        }
    }

    public static void main(String[] args) {
        try (Shmem shmem = Shmem.init()) {
            if (String.join(" ", args).matches("(([7-9]|[1-9]\\d|1\\d\\d)( [1-9]\\d{0,4})?)?")) {
                int side = args.length > 0 ? Integer.parseInt(args[0]) : 20;
                new MolecularDynamics(shmem.world(), side).run(args.length > 1 ? Integer.parseInt(args[1]) : 200);
            } else if (shmem.myPe() == 0) {
                System.err.println(USAGE);
                shmem.globalExit(2);
            }
        }
    }

    private void run(int steps) {
        move(0);
        accelerate(0);
        double energyBefore = energy();
        long start = System.nanoTime();
        accelerate(TIME_STEP / 2); // The velocities are half a step ahead of the positions, until the last step.
        for (int step = 1; step <= steps; step++) {
            move(TIME_STEP);
            accelerate(step < steps ? TIME_STEP : TIME_STEP / 2);
        }
        double micros = (System.nanoTime() - start) / 1e3;

        Moments mine = atoms.stream()
                .map(atom -> new Moments(1, Math.sqrt(atom.velocity.squared()), 0))
                .reduce(Moments.NONE, Moments::merge);
        Moments speeds = world.reduce(Moments::merge, mine);
        double drift = (energy() - energyBefore) / speeds.count;
        if (world.myPe() == 0) {
            if (speeds.count != (long) side * side * side || !(Math.abs(drift) < MOST_DRIFT)) {
                throw new AssertionError("atoms or energy were not conserved: " + speeds + ", drift " + drift);
            }
            System.out.printf("MolecularDynamics: %d atoms, %d steps, %d PEs%n", speeds.count, steps, world.nPes());
            System.out.printf("%.2f million atom steps/s%n", speeds.count * steps / micros);
            System.out.printf("Speeds: mean %.6f, variance %.6f%n", speeds.mean, speeds.squares / speeds.count);
            System.out.printf("The energy is conserved, to %.1e for each atom%n", Math.abs(drift));
        }
    }

    private void move(double time) {
        atoms.replaceAll(atom -> new Atom(atom.id, wrap(atom.position.plus(time, atom.velocity)), atom.velocity));
        atoms = world.route(Atom.class, atoms, atom -> ownerOf(cellOf(atom.position.x)));
    }

    private void accelerate(double time) {
        Map<Integer, List<Vector>> positions = positionsByCell();
        potential = 0;
        atoms.replaceAll(
                atom -> new Atom(atom.id, atom.position, atom.velocity.plus(time, force(atom.position, positions))));
    }

    /** Returns the atoms of this PE's cells and of those beside them. */
    private Map<Integer, List<Vector>> positionsByCell() {
        List<Neighbour> copies = new ArrayList<>();
        for (Atom atom : atoms) {
            int layer = cellOf(atom.position.x);
            int below = ownerOf(layer - 1);
            int above = ownerOf(layer + 1);
            copies.add(new Neighbour(world.myPe(), atom.id, atom.position));
            if (below != world.myPe()) {
                copies.add(new Neighbour(below, atom.id, atom.position));
            }
            if (above != world.myPe() && above != below) {
                copies.add(new Neighbour(above, atom.id, atom.position));
            }
        }
        List<Neighbour> near = world.route(Neighbour.class, copies, Neighbour::pe);
        near.sort(Comparator.comparingInt(Neighbour::id)); // Forces then add up alike on any number of PEs.
        Map<Integer, List<Vector>> positions = new HashMap<>();
        for (Neighbour atom : near) {
            positions
                    .computeIfAbsent(cellBeside(atom.position, 0, 0, 0), _ -> new ArrayList<>())
                    .add(atom.position);
        }
        return positions;
    }

    /** Also adds this atom's half of each pair's energy to {@link #potential}. */
    private Vector force(Vector at, Map<Integer, List<Vector>> positions) {
        Vector force = Vector.ZERO;
        for (int around = 0; around < 27; around++) {
            int cell = cellBeside(at, around / 9 - 1, around / 3 % 3 - 1, around % 3 - 1);
            for (Vector other : positions.getOrDefault(cell, List.of())) {
                Vector apart = new Vector(nearest(at.x - other.x), nearest(at.y - other.y), nearest(at.z - other.z));
                double squared = apart.squared();
                if (squared > 0 && squared < CUTOFF * CUTOFF) {
                    double sixth = 1 / (squared * squared * squared);
                    force = force.plus(24 * sixth * (2 * sixth - 1) / squared, apart);
                    potential += (pairEnergy(squared) - pairEnergy(CUTOFF * CUTOFF)) / 2;
                }
            }
        }
        return force;
    }

    private static double pairEnergy(double squaredDistance) {
        double sixth = 1 / (squaredDistance * squaredDistance * squaredDistance);
        return 4 * sixth * (sixth - 1);
    }

    private double energy() {
        double twiceKinetic =
                atoms.stream().mapToDouble(atom -> atom.velocity.squared()).sum();
        return world.reduce(Op.SUM, potential + twiceKinetic / 2);
    }

    /** If PEs outnumber the layers of cells, some have none. */
    private int ownerOf(int layer) {
        return Math.floorMod(layer, cells) * world.nPes() / cells;
    }

    private int cellOf(double coordinate) {
        return Math.min(cells - 1, (int) (coordinate / edge * cells));
    }

    private int cellBeside(Vector at, int dx, int dy, int dz) {
        int row = Math.floorMod(cellOf(at.x) + dx, cells) * cells + Math.floorMod(cellOf(at.y) + dy, cells);
        return row * cells + Math.floorMod(cellOf(at.z) + dz, cells);
    }

    private Vector wrap(Vector at) {
        return at.plus(-edge, new Vector(Math.floor(at.x / edge), Math.floor(at.y / edge), Math.floor(at.z / edge)));
    }

    /** The distance along one axis to the nearest periodic image. */
    private double nearest(double distance) {
        return distance > edge / 2 ? distance - edge : distance < -edge / 2 ? distance + edge : distance;
    }
}
