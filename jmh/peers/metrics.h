/* The metrics and the clock that oshmem_bench.c and floor_bench.c share, so that both do the same work.
 * docs/shmembench.md defines each metric.
 * The including file supplies `me`, `npes` and the operations used below. */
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
static uint64_t random_state;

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

/* One word */

static void put8_quiet(long n) {
    for (long i = done; i < done + n; i++) {
        put8(word, i + 1, 1);
        quiet();
    }
}

static void word_on_1_counts(void) { check(me != 1 || *word == done); }

static void put8_rate(long n) {
    for (long i = done, end = done + n; i < end; i++) put8(slots + (i & (SLOTS - 1)), i, 1);
    quiet();
}

static void put8_rate_check(void) {
    for (long i = done - 1; me == 1 && i >= 0 && i >= done - SLOTS; i--) check(slots[i & (SLOTS - 1)] == i);
}

static void get8_setup(void) { *word = me + 1; }

static void get8_loop(long n) {
    long sum = 0;
    for (long i = 0; i < n; i++) sum += get8(word, 1);
    check(sum == 2 * n);
}

static void fetch_add_loop(long n) {
    for (long i = done, end = done + n; i < end; i++) check(fetch_add(word, 1, 1) == i);
}

static void fetch_or_loop(long n) {
    for (long i = done, end = done + n; i < end; i++) {
        uint64_t before = i < 64 ? (UINT64_C(1) << i) - 1 : UINT64_MAX;
        check(fetch_or((uint64_t *)word, UINT64_C(1) << (i & 63), 1) == before);
    }
}

static void compare_swap_loop(long n) {
    for (long i = done, end = done + n; i < end; i++) check(compare_swap(word, i, i + 1, 1) == i);
}

static void fetch_add_contended(long n) {
    long last = -1;
    for (long i = 0; i < n; i++) {
        long seen = fetch_add(word, 1, 0);
        check(seen > last);
        last = seen;
    }
}

static void word_on_0_counts_all(void) { check(me != 0 || *word == done * npes); }

static void pingpong(long n) {
    for (long i = done + 1, end = done + n; me < 2 && i <= end; i++) {
        if (me == 0) put8(word, i, 1);
        wait_until_equal(word, i);
        if (me == 1) put8(word, i, 0);
    }
}

static void lock_unlock(long n) {
    for (long i = 0; i < n; i++) {
        lock();
        put8(word, get8(word, 0) + 1, 0);
        unlock();
    }
}

/* Copies and collectives */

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

static void put_block(long n) {
    for (long i = 0; i < n; i++) {
        put_bytes(dest, source, bytes, 1);
        quiet();
    }
}

static void put_block_check(void) {
    if (me == 1) holds(dest, 0, 0);
}

static void get_block(long n) {
    for (long i = 0; i < n; i++) get_bytes(dest, source, bytes, 1);
}

static void get_block_check(void) {
    if (me == 0) holds(dest, 1, 0);
}

static void barrier_loop(long n) {
    for (long i = 0; i < n; i++) barrier();
}

static void allreduce_8(long n) {
    for (long i = done, end = done + n; i < end; i++) {
        double *in = scalars + (i & 1) * 16, *out = in + 32;
        *in = me + i;
        sum_to_all(out, in, 1);
        check(*out == npes * (npes - 1) / 2 + npes * i);
    }
}

static void allreduce_1m_setup(void) {
    buffers();
    for (size_t i = 0; i < bytes / 8; i++) ((double *)source)[i] = me + i;
}

static void allreduce_1m(long n) {
    for (long i = 0; i < n; i++) sum_to_all((double *)dest, (double *)source, bytes / 8);
}

static void allreduce_1m_check(void) {
    for (size_t i = 0; i < bytes / 8; i++) check(((double *)dest)[i] == npes * (npes - 1) / 2 + npes * i);
}

static void bcast(long n) {
    for (long i = 0; i < n; i++) {
        broadcast_from_0(dest, source, bytes);
        barrier();
    }
}

static void bcast_check(void) {
    if (me != 0) holds(dest, 0, 0);
}

static void alltoall_setup(void) { allocate_buffers(bytes * npes); }

static void alltoall_loop(long n) {
    for (long i = 0; i < n; i++) alltoall(dest, source, bytes);
}

static void alltoall_check(void) {
    for (int pe = 0; pe < npes; pe++) holds(dest + pe * bytes / 8, pe, me * bytes / 8);
}

/* Random updates */

static void seed(void) { random_state = UINT64_C(0x9E3779B97F4A7C15) * (me + 1); }

static void gups_setup(void) {
    dest = allocate(TABLE_WORDS * 8);
    memset(dest, 0, TABLE_WORDS * 8);
    barrier();
    /* Each process faults on each page once; the warm-up is too short to reach them all. */
    for (int pe = 0; pe < npes; pe++)
        for (size_t i = 0; i < TABLE_WORDS; i += 4 * KIB / 8) check(fetch_add((long *)dest + i, 0, pe) == 0);
    seed();
}

static void gups(long n) {
    uint64_t x = random_state;
    for (long i = 0; i < n; i++) {
        x ^= x << 13;
        x ^= x >> 7;
        x ^= x << 17;
        atomic_xor(dest + (x & (TABLE_WORDS - 1)), x, (int)((x >> 32) * npes >> 32));
    }
    quiet();
    random_state = x;
}

static bool table_is_zero(void) {
    uint64_t any = 0;
    for (size_t i = 0; i < TABLE_WORDS; i++) any |= dest[i];
    return any == 0;
}

/* The same updates a second time undo the first. */
static void gups_check(void) {
    check(done < 1000 || !table_is_zero());
    barrier();
    seed();
    gups(done);
    barrier();
    check(table_is_zero());
}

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
} metrics[] = {
    {"put8_quiet", ALONE, 8, NULL, put8_quiet, word_on_1_counts},
    {"put8_rate", ALONE, 8, NULL, put8_rate, put8_rate_check},
    {"get8", ALONE, 8, get8_setup, get8_loop, NULL},
    {"fetch_add", ALONE, 8, NULL, fetch_add_loop, word_on_1_counts},
    {"fetch_or", ALONE, 8, NULL, fetch_or_loop, NULL},
    {"compare_swap", ALONE, 8, NULL, compare_swap_loop, word_on_1_counts},
    {"fetch_add_contended", COMPETING, 8, NULL, fetch_add_contended, word_on_0_counts_all},
    {"pingpong", ROUND_TRIP, 8, NULL, pingpong, word_on_1_counts},
    {"put_4k", ALONE, 4 * KIB, buffers, put_block, put_block_check},
    {"put_1m", ALONE, MIB, buffers, put_block, put_block_check},
    {"put_64m", ALONE, 64 * MIB, buffers, put_block, put_block_check},
    {"get_4k", ALONE, 4 * KIB, buffers, get_block, get_block_check},
    {"get_1m", ALONE, MIB, buffers, get_block, get_block_check},
    {"barrier", TOGETHER, 0, NULL, barrier_loop, NULL},
    {"allreduce_8", TOGETHER, 8, NULL, allreduce_8, NULL},
    {"allreduce_1m", TOGETHER, MIB, allreduce_1m_setup, allreduce_1m, allreduce_1m_check},
    {"bcast_1m", TOGETHER, MIB, buffers, bcast, bcast_check},
    {"alltoall_64k", TOGETHER, 64 * KIB, alltoall_setup, alltoall_loop, alltoall_check},
    {"lock_unlock", COMPETING, 8, NULL, lock_unlock, word_on_0_counts_all},
    {"gups", COMPETING, 8, gups_setup, gups, gups_check},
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

/* PE 0 keeps the clock, so every PE takes the next batch's length from it. */
static long length_chosen_by_0(long n) {
    *next_length = n;
    barrier();
    return get8(next_length, 0);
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
    for (long n = 1; n > 0; n = length_chosen_by_0(n)) {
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

/* Runs the named metrics, or all of them; "hello" alone is just a barrier. Returns the exit status. */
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
    for (size_t i = 0; count == 0 && i < METRICS; i++) measure(&metrics[i]);
    return 0;
}
