/* bale's histogram by plain atomic adds, timed as metrics.h times a loop. The including file defines NAME and BINS. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "clock.h"

/* Of each PE in a batch. Across hosts one takes microseconds. */
#define UPDATES (ACROSS_HOSTS ? 1000 : 400000)

int main(void) {
    shmem_init();
    int me = shmem_my_pe(), npes = shmem_n_pes();
    long *table = shmem_align(4096, BINS * sizeof(long)), *total = shmem_calloc(1, sizeof(long));
    if (!table || !total) shmem_global_exit(1);
    memset(table, 0, BINS * sizeof(long));
    shmem_barrier_all();
    /* Each process faults on each page once; the warm-up is too short to reach them all. */
    for (int pe = 0; pe < npes; pe++)
        for (size_t i = 0; i < BINS; i += 4096 / sizeof(long)) shmem_long_atomic_add(table + i, 0, pe);

    uint64_t x = UINT64_C(0x9E3779B97F4A7C15) * (me + 1);
    double samples[BATCHES];
    for (int batch = -WARM_BATCHES; batch < BATCHES; batch++) {
        shmem_barrier_all();
        double start = now();
        for (long i = 0; i < UPDATES; i++) {
            x ^= x << 13;
            x ^= x >> 7;
            x ^= x << 17;
            shmem_long_atomic_add(table + (x & (BINS - 1)), 1, (int)((x >> 32) * npes >> 32));
        }
        shmem_barrier_all();
        if (batch >= 0) samples[batch] = (now() - start) / UPDATES / npes;
    }

    long mine = 0;
    for (size_t i = 0; i < BINS; i++) mine += table[i];
    shmem_long_atomic_add(total, mine, 0);
    shmem_barrier_all();
    if (me == 0) {
        if (*total != (long)(WARM_BATCHES + BATCHES) * UPDATES * npes) {
            fprintf(stderr, NAME ": wrong result\n");
            shmem_global_exit(1);
        }
        printf(NAME "\t%.2f\n", median(samples));
        fflush(stdout);
    }
    shmem_finalize();
    return 0;
}
