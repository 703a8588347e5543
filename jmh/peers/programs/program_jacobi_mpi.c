/* The example Jacobi on MPI: the halos travel while the inner rows are computed. Arguments: SIZE STEPS */
#include "twin.h"

static long size, width;

static void relax(const double *restrict from, double *restrict to, long row) {
    for (long i = row * width + 1; i <= row * width + size; i++)
        to[i] = 0.25 * ((from[i - width] + from[i + width]) + (from[i - 1] + from[i + 1]));
}

int main(int argc, char **argv) {
    start(&argc, &argv);
    require(argc == 3, "usage: SIZE STEPS");
    size = atol(argv[1]);
    width = size + 2;
    long steps = atol(argv[2]), rows_above = size * me / npes, rows = size * (me + 1) / npes - rows_above;
    int above = me > 0 ? me - 1 : MPI_PROC_NULL, below = me < npes - 1 ? me + 1 : MPI_PROC_NULL;

    /* Half a page out of step, as in the example. */
    long spacing = ((rows + 2) * width + 511) / 512 * 512 + 256;
    double *bands[2] = {allocate(2 * spacing * sizeof(double))};
    bands[1] = bands[0] + spacing;
    for (long row = 0; row < rows + 2; row++)
        for (long column = 0; column < width; column++)
            bands[0][row * width + column] = bands[1][row * width + column] =
                (31 * (rows_above + row) + 17 * column) % 101;

    for (long step = 1; step <= steps; step++) {
        double *from = bands[(step - 1) % 2], *to = bands[step % 2];
        MPI_Request halos[4];
        MPI_Irecv(to, width, MPI_DOUBLE, above, 0, MPI_COMM_WORLD, &halos[0]);
        MPI_Irecv(to + (rows + 1) * width, width, MPI_DOUBLE, below, 0, MPI_COMM_WORLD, &halos[1]);
        relax(from, to, 1);
        relax(from, to, rows);
        MPI_Isend(to + width, width, MPI_DOUBLE, above, 0, MPI_COMM_WORLD, &halos[2]);
        MPI_Isend(to + rows * width, width, MPI_DOUBLE, below, 0, MPI_COMM_WORLD, &halos[3]);
        for (long row = 2; row < rows; row++) relax(from, to, row);
        MPI_Waitall(4, halos, MPI_STATUSES_IGNORE);
    }

    uint64_t checksum = 0, bits;
    for (long i = width; i < (rows + 1) * width; i++) {
        memcpy(&bits, &bands[steps % 2][i], sizeof bits);
        checksum += bits;
    }
    return finish(checksum);
}
