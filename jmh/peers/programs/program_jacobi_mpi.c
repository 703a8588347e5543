/* Jacobi on a square or a cube, on MPI. Each rank has a band of layers: a square's rows, or a cube's planes. The halos
 * travel while the inner layers are computed. Arguments: AXES SIZE STEPS */
#include "twin.h"

static bool cube;
static long size, width, layer;

static void relax(const double *restrict from, double *restrict to, long at) {
    if (!cube) {
        for (long i = at * layer + 1; i <= at * layer + size; i++)
            to[i] = 0.25 * ((from[i - width] + from[i + width]) + (from[i - 1] + from[i + 1]));
        return;
    }
    for (long first = at * layer + width + 1; first <= at * layer + size * width + 1; first += width)
        for (long i = first; i < first + size; i++)
            to[i] = 1.0 / 6 * (((from[i - layer] + from[i + layer]) + (from[i - width] + from[i + width])) +
                               (from[i - 1] + from[i + 1]));
}

int main(int argc, char **argv) {
    start(&argc, &argv);
    require(argc == 4, "usage: AXES SIZE STEPS");
    cube = atol(argv[1]) == 3;
    size = atol(argv[2]);
    width = size + 2;
    layer = cube ? width * width : width;
    long steps = atol(argv[3]), before = size * me / npes, layers = size * (me + 1) / npes - before;
    int above = me > 0 ? me - 1 : MPI_PROC_NULL, below = me < npes - 1 ? me + 1 : MPI_PROC_NULL;

    /* Half a page out of step, as in the Java programs. */
    long spacing = ((layers + 2) * layer + 511) / 512 * 512 + 256;
    double *bands[2] = {allocate(2 * spacing * sizeof(double))};
    bands[1] = bands[0] + spacing;
    for (long first = 0; first < (layers + 2) * layer; first += width) {
        long row = (before * layer + first) / width, base = 7 * (row / width) + 31 * (row % width);
        for (long column = 0; column < width; column++)
            bands[0][first + column] = bands[1][first + column] = (base + 17 * column) % 101;
    }

    for (long step = 1; step <= steps; step++) {
        double *from = bands[(step - 1) % 2], *to = bands[step % 2];
        MPI_Request halos[4];
        MPI_Irecv(to, layer, MPI_DOUBLE, above, 0, MPI_COMM_WORLD, &halos[0]);
        MPI_Irecv(to + (layers + 1) * layer, layer, MPI_DOUBLE, below, 0, MPI_COMM_WORLD, &halos[1]);
        relax(from, to, 1);
        relax(from, to, layers);
        MPI_Isend(to + layer, layer, MPI_DOUBLE, above, 0, MPI_COMM_WORLD, &halos[2]);
        MPI_Isend(to + layers * layer, layer, MPI_DOUBLE, below, 0, MPI_COMM_WORLD, &halos[3]);
        for (long at = 2; at < layers; at++) relax(from, to, at);
        MPI_Waitall(4, halos, MPI_STATUSES_IGNORE);
    }

    uint64_t checksum = 0, bits;
    for (long at = 1; at <= layers; at++)
        for (long row = cube ? 1 : 0; row <= (cube ? size : 0); row++)
            for (long column = 1; column <= size; column++) {
                memcpy(&bits, &bands[steps % 2][at * layer + row * width + column], sizeof bits);
                checksum += bits;
            }
    return finish(checksum);
}
