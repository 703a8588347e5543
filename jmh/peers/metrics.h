/* The metrics and the clock that the three *_bench.c share, so that all do the same work.
 * docs/shmembench.md defines each metric.
 * The including file supplies `me`, `npes` and the operations used below. `run` defines ACROSS_HOSTS as 0 or 1. */
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)
#define TABLE_WORDS ((size_t)1 << 24)
#define SLOTS 512
#define BATCH_NS 20e6
#define WARM_NS 200e6
#define BOX_NS 1500e6
#define BATCHES 15

/* All symmetric. `small` is four pages: the batch length, the word, the slots and the 8-byte reduction. */
static long *small, *next_length, *word, *slots;
static double *scalars;
static uint64_t *source, *dest;

static const char *current;
static size_t bytes;
static long done; /* operations each active PE has made in this metric's earlier batches */

static void check(bool ok) {
    if (ok) return;
    fprintf(stderr, "%s: wrong result on PE %d\n", current, me);
    fail();
}

static double now(void) {
    struct timespec t;
    clock_gettime(CLOCK_MONOTONIC, &t);
    return t.tv_sec * 1e9 + t.tv_nsec;
}

static uint64_t pattern(int pe, size_t i) { return ((uint64_t)(pe + 1) << 40) + i; }

static void allocate_buffers(size_t size) {
    source = allocate(size);
    dest = allocate(size);
    for (size_t i = 0; i < size / 8; i++) source[i] = pattern(me, i);
    memset(dest, 0, size);
}

static void buffers(void) { allocate_buffers(bytes); }

static void holds(const uint64_t *block, int pe, size_t first) {
    for (size_t i = 0; i < bytes / 8; i++) check(block[i] == pattern(pe, first + i));
}

#include "collectives.h"
#ifndef COLLECTIVES_ONLY
#include "one_sided.h"
#endif

/* The harness */

enum shape {
    ALONE,      /* PE 0 works; the time is divided by n */
    ROUND_TRIP, /* by 2n */
    TOGETHER,   /* every PE makes the same n calls; by n */
    COMPETING,  /* every PE makes n operations of its own; by n * npes */
};

static const struct metric {
    const char *name;
    enum shape shape;
    size_t bytes;
    void (*setup)(void), (*batch)(long n), (*verify)(void);
    long first_calls; /* if not 0, just these are timed, with no warm-up */
} metrics[] = {
    {"barrier", TOGETHER, 0, NULL, barrier_loop, NULL},
    {"allreduce_8", TOGETHER, 8, NULL, allreduce_8, NULL},
    {"allreduce_1m", TOGETHER, MIB, allreduce_1m_setup, allreduce_1m, allreduce_1m_check},
    {"bcast_1m", TOGETHER, MIB, buffers, bcast, bcast_check},
    {"alltoall_64k", TOGETHER, 64 * KIB, alltoall_setup, alltoall_loop, alltoall_check},
    {"cold_barrier", TOGETHER, 0, NULL, barrier_loop, NULL, 100000},
    {"cold_allreduce_8", TOGETHER, 8, NULL, allreduce_8, NULL, 100000},
    {"cold_allreduce_1m", TOGETHER, MIB, allreduce_1m_setup, allreduce_1m, allreduce_1m_check, 100},
#ifndef COLLECTIVES_ONLY
    {"cold_pingpong", ROUND_TRIP, 8, NULL, pingpong, word_on_target_counts, 100000},
    {"put8_quiet", ALONE, 8, NULL, put8_quiet, word_on_target_counts},
    {"put8_rate", ALONE, 8, NULL, put8_rate, put8_rate_check},
    {"get8", ALONE, 8, get8_setup, get8_loop, NULL},
    {"fetch_add", ALONE, 8, NULL, fetch_add_loop, word_on_target_counts},
    {"fetch_or", ALONE, 8, NULL, fetch_or_loop, NULL},
    {"compare_swap", ALONE, 8, NULL, compare_swap_loop, word_on_target_counts},
    {"fetch_add_contended", COMPETING, 8, NULL, fetch_add_contended, word_on_0_counts_all},
    {"pingpong", ROUND_TRIP, 8, NULL, pingpong, word_on_target_counts},
    {"put_4k", ALONE, 4 * KIB, buffers, put_block, put_block_check},
    {"put_1m", ALONE, MIB, buffers, put_block, put_block_check},
    {"put_64m", ALONE, 64 * MIB, buffers, put_block, put_block_check},
    {"get_4k", ALONE, 4 * KIB, buffers, get_block, get_block_check},
    {"get_1m", ALONE, MIB, buffers, get_block, get_block_check},
    {"lock_unlock", COMPETING, 8, NULL, lock_unlock, word_on_0_counts_all},
    {"gups", COMPETING, 8, gups_setup, gups, gups_check},
#endif
};
#define METRICS (sizeof metrics / sizeof *metrics)

static double time_batch(const struct metric *m, long n) {
    barrier();
    double start = now();
    if (m->shape != ALONE || me == 0) m->batch(n);
    double end = now();
    barrier();
    done += n;
    return (m->shape == ALONE || m->shape == ROUND_TRIP ? end : now()) - start;
}

static int ascending(const void *a, const void *b) {
    double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

static void measure(const struct metric *m) {
    current = m->name;
    bytes = m->bytes;
    done = 0;
    source = dest = NULL;
    memset(small, 0, 16 * KIB);
    if (m->setup) m->setup();

    double samples[BATCHES], warmed = 0, spent = 0;
    int count = 0, per_step = m->shape == COMPETING ? npes : m->shape == ROUND_TRIP ? 2 : 1;
    if (m->first_calls) samples[count++] = time_batch(m, m->first_calls) / m->first_calls / per_step;
    for (long n = m->first_calls ? 0 : 1; n > 0; n = length_chosen_by_0(n)) {
        double ns = time_batch(m, n);
        if (me != 0) continue;
        if (warmed < WARM_NS) warmed += ns;
        else samples[count++] = ns / n / per_step;
        spent += ns;
        n = ns < BATCH_NS / 2 ? 2 * n : (long)(n * BATCH_NS / ns) + 1;
        if (count == BATCHES || (count >= 3 && spent > BOX_NS)) n = 0;
    }

    if (m->verify) m->verify();
    barrier();
    if (dest) release(dest);
    if (source) release(source);
    if (me != 0) return;
    qsort(samples, count, sizeof *samples, ascending);
    printf("%s\t%.2f\n", m->name, samples[count / 2]);
    fflush(stdout);
}

static const struct metric *find(const char *name) {
    for (size_t i = 0; i < METRICS; i++)
        if (!strcmp(name, metrics[i].name)) return &metrics[i];
    return NULL;
}

/* Runs the named metrics, or all warm ones; "hello" alone is just a barrier. Returns the exit status. */
static int run_metrics(int count, char **names) {
    if (count == 1 && !strcmp(names[0], "hello")) {
        barrier();
        return 0;
    }
    for (int i = 0; i < count; i++) {
        if (find(names[i])) continue;
        if (me == 0) fprintf(stderr, "unknown metric: %s\n", names[i]);
        return 2;
    }
    if (npes < 2) {
        fprintf(stderr, "the metrics need at least 2 PEs\n");
        return 2;
    }
    small = allocate(16 * KIB);
    next_length = small;
    word = small + 512;
    slots = small + 1024;
    scalars = (double *)(small + 1536);
    for (int i = 0; i < count; i++) measure(find(names[i]));
    for (size_t i = 0; count == 0 && i < METRICS; i++)
        if (!metrics[i].first_calls) measure(&metrics[i]);
    return 0;
}
