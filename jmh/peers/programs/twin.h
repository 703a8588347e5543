/* What the MPI twins of the examples share. */
#include <inttypes.h>
#include <mpi.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#define HUGE_PAGE ((size_t)2 << 20)

static int me, npes;

static inline void require(bool condition, const char *otherwise) {
    if (condition) return;
    fprintf(stderr, "PE %d: %s\n", me, otherwise);
    MPI_Abort(MPI_COMM_WORLD, 1);
    abort();
}

static inline void start(int *argc, char ***argv) {
    MPI_Init(argc, argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &me);
    MPI_Comm_size(MPI_COMM_WORLD, &npes);
}

/* On huge pages, as JShmem's heap is. */
static inline void *allocate(size_t size) {
    size = (size / HUGE_PAGE + 1) * HUGE_PAGE;
    void *block = aligned_alloc(HUGE_PAGE, size);
    require(block, "out of memory");
    madvise(block, size, MADV_HUGEPAGE);
    return block;
}

static inline uint64_t sum_of_all(uint64_t mine) {
    MPI_Allreduce(MPI_IN_PLACE, &mine, 1, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
    return mine;
}

/* Prints the sum of every PE's part, which must equal the example's. */
static inline int finish(uint64_t part) {
    uint64_t checksum = sum_of_all(part);
    if (me == 0) printf("Checksum %016" PRIx64 "\n", checksum);
    return MPI_Finalize();
}
