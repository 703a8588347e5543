/* A halo exchange of doubles by MPI_Sendrecv with subarray types, an axis at a time, so that corners arrive too.
 * The including file defines NAME, AXES, POINTS (of each rank along each axis), WRAPS and CALLS (of a batch). */
#include "clock.h"
#include "twin.h"

#define WIDTH (POINTS + 2)

/* One layer of the block. It includes the halos of the later axes, which have been filled if the borders wrap. */
static MPI_Datatype layer(int axis, int at, const int *dims) {
    int sizes[AXES], counts[AXES], starts[AXES];
    for (int other = 0; other < AXES; other++) {
        bool halos = other > axis && (WRAPS || dims[other] > 1);
        sizes[other] = WIDTH;
        counts[other] = other == axis ? 1 : halos ? WIDTH : POINTS;
        starts[other] = other == axis ? at : halos ? 0 : 1;
    }
    MPI_Datatype type;
    MPI_Type_create_subarray(AXES, sizes, counts, starts, MPI_ORDER_C, MPI_DOUBLE, &type);
    MPI_Type_commit(&type);
    return type;
}

int main(int argc, char **argv) {
    start(&argc, &argv);
    int dims[AXES] = {0}, wraps[AXES], low[AXES], high[AXES], place[AXES];
    MPI_Dims_create(npes, AXES, dims);
    long length = 1, middle = 0;
    for (int axis = 0; axis < AXES; axis++) {
        wraps[axis] = WRAPS;
        length *= WIDTH;
        middle = middle * WIDTH + WIDTH / 2;
    }
    MPI_Comm grid;
    MPI_Cart_create(MPI_COMM_WORLD, AXES, dims, wraps, 0, &grid);
    MPI_Cart_coords(grid, me, AXES, place);
    MPI_Datatype low_halo[AXES], low_face[AXES], high_face[AXES], high_halo[AXES];
    for (int axis = 0; axis < AXES; axis++) {
        MPI_Cart_shift(grid, axis, 1, &low[axis], &high[axis]);
        low_halo[axis] = layer(axis, 0, dims);
        low_face[axis] = layer(axis, 1, dims);
        high_face[axis] = layer(axis, POINTS, dims);
        high_halo[axis] = layer(axis, POINTS + 1, dims);
    }
    double *block = allocate(length * sizeof *block), samples[BATCHES];
    for (long i = 0; i < length; i++) block[i] = me;

    for (int batch = -WARM_BATCHES; batch < BATCHES; batch++) {
        MPI_Barrier(grid);
        double begun = now();
        for (int call = 0; call < CALLS; call++)
            for (int axis = AXES - 1; axis >= 0; axis--) {
                if (low[axis] == MPI_PROC_NULL && high[axis] == MPI_PROC_NULL) continue;
                /* Odd ranks of an open line start downwards, so that each pair of neighbours trades at once. */
                for (int turn = 0; turn < 2; turn++) {
                    bool up = WRAPS ? turn == 0 : turn == place[axis] % 2, from_below = WRAPS ? up : !up;
                    MPI_Sendrecv(block, 1, up ? high_face[axis] : low_face[axis], up ? high[axis] : low[axis], 0, block, 1,
                                 from_below ? low_halo[axis] : high_halo[axis], from_below ? low[axis] : high[axis], 0,
                                 grid, MPI_STATUS_IGNORE);
                }
            }
        MPI_Barrier(grid);
        if (batch >= 0) samples[batch] = (now() - begun) / CALLS;
    }

    long stride = length / WIDTH, below = middle - WIDTH / 2 * stride;
    require(block[below] == (low[0] == MPI_PROC_NULL ? me : low[0]), "wrong halo below");
    require(block[below + (POINTS + 1) * stride] == (high[0] == MPI_PROC_NULL ? me : high[0]), "wrong halo above");
    if (me == 0) printf(NAME "\t%.2f\n", median(samples));
    return MPI_Finalize();
}
