/* The clock of the programs that time their own batches. */
#include <stdlib.h>
#include <time.h>

#define WARM_BATCHES 5
#define BATCHES 15

static double now(void) {
    struct timespec t;
    clock_gettime(CLOCK_MONOTONIC, &t);
    return t.tv_sec * 1e9 + t.tv_nsec;
}

static int ascending(const void *a, const void *b) {
    double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

static double median(double samples[BATCHES]) {
    qsort(samples, BATCHES, sizeof *samples, ascending);
    return samples[BATCHES / 2];
}
