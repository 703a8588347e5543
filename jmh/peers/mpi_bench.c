/* The collectives of metrics.h through MPI's own calls. Usage: mpirun -n N mpi_bench [metric...] */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

#define COLLECTIVES_ONLY
#define HUGE_PAGE ((size_t)2 << 20)

static int me, npes;

static _Noreturn void fail(void) {
    MPI_Abort(MPI_COMM_WORLD, 1);
    abort();
}

/* On huge pages, which make the kernel's copies between processes cheaper. */
static void *allocate(size_t size) {
    size = (size + HUGE_PAGE - 1) / HUGE_PAGE * HUGE_PAGE;
    void *block = aligned_alloc(HUGE_PAGE, size);
    if (!block) {
        perror("aligned_alloc");
        fail();
    }
    madvise(block, size, MADV_HUGEPAGE);
    return block;
}

static inline void release(void *block) { free(block); }
static inline void barrier(void) { MPI_Barrier(MPI_COMM_WORLD); }

static inline void sum_to_all(double *to, double *from, size_t count) {
    MPI_Allreduce(from, to, (int)count, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
}

static inline void broadcast_from_0(void *to, void *from, size_t size) {
    MPI_Bcast(me == 0 ? from : to, (int)size, MPI_BYTE, 0, MPI_COMM_WORLD);
}

static inline void alltoall(void *to, void *from, size_t size) {
    MPI_Alltoall(from, (int)size, MPI_BYTE, to, (int)size, MPI_BYTE, MPI_COMM_WORLD);
}

static long length_chosen_by_0(long n) {
    MPI_Bcast(&n, 1, MPI_LONG, 0, MPI_COMM_WORLD);
    return n;
}

#include "metrics.h"

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &me);
    MPI_Comm_size(MPI_COMM_WORLD, &npes);
    int status = run_metrics(argc - 1, argv + 1);
    MPI_Finalize();
    return status;
}
