import java.util.SplittableRandom;
import org.jshmem.ByteArray;
import org.jshmem.IntArray;
import org.jshmem.LongArray;
import org.jshmem.Mailbox;
import org.jshmem.Op;
import org.jshmem.RemoteLongs;
import org.jshmem.Shmem;
import org.jshmem.Team;

/**
 * Breadth-first search on a Kronecker graph, generated and validated as in Graph500. The rate is in traversed edges a
 * second (TEPS).
 *
 * <p>Each PE owns a block of vertices, with their neighbours, their parents and their bits of the visited bitmap. A
 * small frontier pushes: it sends each of its edges to the neighbour's owner, by mailbox. A large frontier is collected
 * on every PE, and each unvisited vertex looks for a parent in it, which skips most edges.
 */
final class Bfs {
    private static final String USAGE = """
            usage: shmemrun [-n PES] Bfs.java [SCALE]
              The graph has 2^SCALE vertices and 16 times as many edges. SCALE is 4 to 30, and 20 by default.""";

    private static final int EDGE_FACTOR = 16;
    private static final int SEARCHES = 16;
    private static final int NONE = -1;

    private final Shmem shmem;
    private final Team world;
    private final int scale;
    private final int vertices;

    /** Vertices on each PE: whole words of the bitmap, so that the PEs' bitmaps join up. */
    private final int block;

    /** This PE's share of the generated edges, as pairs of vertices. */
    private final IntArray edges;

    /** The neighbours of own vertex v are those from {@code starts[v]} up to {@code starts[v + 1]}. */
    private final LongArray starts;

    private final IntArray neighbours;
    private final IntArray parents;
    private final LongArray visited;
    private final LongArray frontier;
    private final LongArray wholeFrontier;

    /** Carries edges from the frontier, each to the owner of the vertex that it reaches. */
    private final Mailbox visits;

    private Bfs(Shmem shmem, int scale) {
        this.shmem = shmem;
        this.scale = scale;
        world = shmem.world();
        vertices = 1 << scale;
        block = Math.ceilDiv(vertices, Long.SIZE * shmem.nPes()) * Long.SIZE;
        parents = shmem.allocInts(block);
        visited = shmem.allocLongs(block / Long.SIZE);
        frontier = shmem.allocLongs(visited.length());
        wholeFrontier = shmem.allocLongs(visited.length() * shmem.nPes());
        starts = shmem.allocLongs(block + 1);
        edges = generateEdges();
        neighbours = distributeEdges();
        visits = shmem.allocMailbox(message -> visit(message.getInt(), message.getInt()));
    }

    public static void main(String[] args) {
        try (Shmem shmem = Shmem.init()) {
            String scale = args.length == 0 ? "20" : String.join(" ", args);
            if (scale.matches("[4-9]|[12]\\d|30")) {
                new Bfs(shmem, Integer.parseInt(scale)).run();
            } else if (shmem.myPe() == 0) {
                System.err.println(USAGE);
                shmem.globalExit(2);
            }
        }
    }

    private void run() {
        Validator validator = new Validator();
        SplittableRandom random = new SplittableRandom(0); // Every PE draws the same roots.
        long traversed = 0;
        double microsPerEdge = 0;
        for (int i = 0; i < SEARCHES; i++) {
            int root = random.nextInt(vertices);
            while (isIsolated(root)) {
                root = random.nextInt(vertices);
            }
            shmem.barrierAll();
            long start = System.nanoTime();
            search(root);
            double micros = (System.nanoTime() - start) / 1e3;
            long reached = validator.validate(root);
            traversed += reached;
            microsPerEdge += micros / reached;
        }
        if (shmem.myPe() == 0) {
            System.out.printf("BFS: scale %d, edge factor %d, %d PEs%n", scale, EDGE_FACTOR, shmem.nPes());
            System.out.printf("%.1f million TEPS (harmonic mean)%n", SEARCHES / microsPerEdge);
            System.out.printf("%d valid searches traversed %d edges%n", SEARCHES, traversed);
        }
    }

    /** An edge depends on its number alone, so the graph is the same for any number of PEs. */
    private IntArray generateEdges() {
        long total = (long) EDGE_FACTOR * vertices;
        long first = total * shmem.myPe() / shmem.nPes();
        long count = total * (shmem.myPe() + 1) / shmem.nPes() - first;
        IntArray pairs = shmem.allocInts(2 * Math.ceilDiv(total, shmem.nPes())).slice(0, 2 * count);
        for (long edge = 0; edge < count; edge++) {
            SplittableRandom random = new SplittableRandom(first + edge);
            int row = 0;
            int column = 0;
            for (int bit = 0; bit < scale; bit++) {
                // The quadrants' chances are 57, 19, 19 and 5 in 100. Sign bits stand in for unpredictable branches.
                int draw = (int) (((random.nextLong() >>> 32) * 100) >>> 32);
                int quadrant = ((56 - draw) >>> 31) + ((75 - draw) >>> 31) + ((94 - draw) >>> 31);
                row = 2 * row + (quadrant >> 1);
                column = 2 * column + (quadrant & 1);
            }
            pairs.set(2 * edge, scramble(row));
            pairs.set(2 * edge + 1, scramble(column));
        }
        return pairs;
    }

    /** A permutation of the vertices, which spreads those of high degree over the PEs. */
    private int scramble(int vertex) {
        int mixed = (vertex * 0x9E3779B1 + 1) & (vertices - 1);
        return ((mixed ^ (mixed >>> (scale / 2))) * 0x85EBCA6B) & (vertices - 1);
    }

    /** Counts each vertex's edges, sums the counts to the end of each list, then fills the lists from the end. */
    private IntArray distributeEdges() {
        sendAllEdges(shmem.allocMailbox(message -> {
            int v = message.getInt();
            message.getInt();
            starts.set(v, starts.get(v) + 1);
        }));
        for (int v = 1; v <= block; v++) {
            starts.set(v, starts.get(v) + starts.get(v - 1));
        }
        IntArray lists = shmem.allocInts(world.reduce(Op.MAX, starts.get(block)));
        sendAllEdges(shmem.allocMailbox(message -> {
            int v = message.getInt();
            starts.set(v, starts.get(v) - 1);
            lists.set(starts.get(v), message.getInt());
        }));
        return lists;
    }

    /** Sends each edge to the owners of both its ends, and frees the mailbox. */
    private void sendAllEdges(Mailbox mailbox) {
        for (long i = 0; i < edges.length(); i++) {
            send(mailbox, edges.get(i), edges.get(i ^ 1));
        }
        mailbox.free();
    }

    /** Tells a vertex's owner the vertex's place in its block, and the edge's other end. */
    private void send(Mailbox mailbox, int vertex, int other) {
        mailbox.to(vertex / block).putInt(vertex % block).putInt(other).send();
    }

    /** Graph500 searches only from a vertex that has an edge to another. */
    private boolean isIsolated(int vertex) {
        RemoteLongs owner = starts.on(vertex / block);
        for (long i = owner.get(vertex % block); i < owner.get(vertex % block + 1); i++) {
            if (neighbours.on(owner.pe()).get(i) != vertex) {
                return false;
            }
        }
        return true;
    }

    private void search(int root) {
        parents.fill(NONE);
        visited.fill(0);
        if (root / block == shmem.myPe()) {
            visit(root % block, root);
        }
        long[] seen = new long[block / Long.SIZE];
        while (true) {
            long found = 0;
            for (int word = 0; word < seen.length; word++) {
                frontier.set(word, visited.get(word) & ~seen[word]);
                seen[word] = visited.get(word);
                found += Long.bitCount(frontier.get(word));
            }
            long size = world.reduce(Op.SUM, found);
            if (size == 0) {
                return;
            } else if (size < vertices / 256) {
                push();
            } else {
                pull();
            }
        }
    }

    private void push() {
        for (int word = 0; word < frontier.length(); word++) {
            for (long bits = frontier.get(word); bits != 0; bits &= bits - 1) {
                int v = word * Long.SIZE + Long.numberOfTrailingZeros(bits);
                for (long i = starts.get(v), end = starts.get(v + 1); i < end; i++) {
                    send(visits, neighbours.get(i), shmem.myPe() * block + v);
                }
            }
        }
        visits.finish();
    }

    /** Only a vertex's owner writes to it, so plain loads and stores will do. The bitmap stays in the cache. */
    private void visit(int v, int parent) {
        long word = visited.get(v / Long.SIZE);
        if ((word & (1L << v)) == 0) {
            visited.set(v / Long.SIZE, word | (1L << v));
            parents.set(v, parent);
        }
    }

    private void pull() {
        world.fcollect(wholeFrontier, frontier);
        for (int word = 0; word < visited.length(); word++) {
            for (long bits = ~visited.get(word); bits != 0; bits &= bits - 1) {
                int v = word * Long.SIZE + Long.numberOfTrailingZeros(bits);
                for (long i = starts.get(v), end = starts.get(v + 1); i < end; i++) {
                    int neighbour = neighbours.get(i);
                    if ((wholeFrontier.get(neighbour / Long.SIZE) & (1L << neighbour)) != 0) {
                        parents.set(v, neighbour);
                        visited.set(word, visited.get(word) | (1L << v));
                        break;
                    }
                }
            }
        }
    }

    private static void require(boolean holds, int vertex, String otherwise) {
        if (!holds) {
            throw new AssertionError("vertex " + vertex + " " + otherwise);
        }
    }

    /** Graph500's five rules, checked from the parents and the generated edges alone. */
    private final class Validator {
        private final IntArray allParents = shmem.allocInts((long) block * shmem.nPes());
        private final ByteArray allLevels = shmem.allocBytes(allParents.length());
        private final IntArray joinedToParent = shmem.allocInts(block);

        /** Returns the number of edges in the root's component. */
        long validate(int root) {
            int first = shmem.myPe() * block;
            joinedToParent.fill(0);
            world.fcollect(allParents, parents);
            require(allParents.get(root) == root, root, "is the root, but not its own parent");
            for (int v = first; v < first + block; v++) {
                allLevels.set(v, level(v, root));
            }
            world.fcollect(allLevels, allLevels.slice(first, block));

            long reached = 0;
            for (long i = 0; i < edges.length(); i += 2) {
                reached += checkEdge(edges.get(i), edges.get(i + 1)) ? 1 : 0;
            }
            shmem.barrierAll();
            for (int v = 0; v < block; v++) {
                boolean isChild = allLevels.get(first + v) > 0;
                require(!isChild || joinedToParent.get(v) != 0, first + v, "has no edge to its parent");
            }
            return world.reduce(Op.SUM, reached);
        }

        /** The depth in the tree, which is therefore one more than the parent's. These graphs are a few levels deep. */
        private byte level(int vertex, int root) {
            if (allParents.get(vertex) == NONE) {
                return NONE;
            }
            byte level = 0;
            for (int v = vertex; v != root; v = allParents.get(v)) {
                require(v != NONE && level++ < Byte.MAX_VALUE, vertex, "does not lead to the root");
            }
            return level;
        }

        private boolean checkEdge(int a, int b) {
            int levelA = allLevels.get(a);
            int levelB = allLevels.get(b);
            require((levelA == NONE) == (levelB == NONE), a, "has an edge that leaves the tree");
            require(Math.abs(levelA - levelB) <= 1, a, "has an edge that skips a level");
            noteIfTreeEdge(a, b);
            noteIfTreeEdge(b, a);
            return levelA != NONE;
        }

        private void noteIfTreeEdge(int child, int parent) {
            if (allParents.get(child) == parent) {
                joinedToParent.on(child / block).atomicSet(child % block, 1); // Several PEs may have that edge.
            }
        }
    }
}
