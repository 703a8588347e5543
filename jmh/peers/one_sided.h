/* The loops of puts, gets, atomics and locks. Part of metrics.h. */

/* The PE that PE 0 acts on. Across hosts it is the last, which is never on PE 0's. */
#define TARGET (ACROSS_HOSTS ? npes - 1 : 1)

/* One word */

static void put8_quiet(long n) {
    for (long i = done; i < done + n; i++) {
        put8(word, i + 1, TARGET);
        quiet();
    }
}

static void word_on_target_counts(void) { check(me != TARGET || *word == done); }

static void put8_rate(long n) {
    for (long i = done, end = done + n; i < end; i++) put8(slots + (i & (SLOTS - 1)), i, TARGET);
    quiet();
}

static void put8_rate_check(void) {
    for (long i = done - 1; me == TARGET && i >= 0 && i >= done - SLOTS; i--) check(slots[i & (SLOTS - 1)] == i);
}

static void get8_setup(void) { *word = me + 1; }

static void get8_loop(long n) {
    long sum = 0;
    for (long i = 0; i < n; i++) sum += get8(word, TARGET);
    check(sum == (TARGET + 1) * n);
}

static void fetch_add_loop(long n) {
    for (long i = done, end = done + n; i < end; i++) check(fetch_add(word, 1, TARGET) == i);
}

static void fetch_or_loop(long n) {
    for (long i = done, end = done + n; i < end; i++) {
        uint64_t before = i < 64 ? (UINT64_C(1) << i) - 1 : UINT64_MAX;
        check(fetch_or((uint64_t *)word, UINT64_C(1) << (i & 63), TARGET) == before);
    }
}

static void compare_swap_loop(long n) {
    for (long i = done, end = done + n; i < end; i++) check(compare_swap(word, i, i + 1, TARGET) == i);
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
    for (long i = done + 1, end = done + n; (me == 0 || me == TARGET) && i <= end; i++) {
        if (me == 0) put8(word, i, TARGET);
        wait_until_equal(word, i);
        if (me == TARGET) put8(word, i, 0);
    }
}

static void lock_unlock(long n) {
    for (long i = 0; i < n; i++) {
        lock();
        put8(word, get8(word, 0) + 1, 0);
        unlock();
    }
}

/* Copies */

static void put_block(long n) {
    for (long i = 0; i < n; i++) {
        put_bytes(dest, source, bytes, TARGET);
        quiet();
    }
}

static void put_block_check(void) {
    if (me == TARGET) holds(dest, 0, 0);
}

static void get_block(long n) {
    for (long i = 0; i < n; i++) get_bytes(dest, source, bytes, TARGET);
}

static void get_block_check(void) {
    if (me == 0) holds(dest, TARGET, 0);
}

/* Random updates */

static uint64_t random_state;

static void seed(void) { random_state = UINT64_C(0x9E3779B97F4A7C15) * (me + 1); }

static void gups_setup(void) {
    dest = allocate(TABLE_WORDS * 8);
    memset(dest, 0, TABLE_WORDS * 8);
    barrier();
    /* Each process faults on each page once; the warm-up is too short to reach them all.
     * Across hosts the owner makes the access, and this loop would take seconds. */
    for (int pe = 0; !ACROSS_HOSTS && pe < npes; pe++)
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

/* PE 0 keeps the clock, so every PE takes the next batch's length from it. */
static long length_chosen_by_0(long n) {
    *next_length = n;
    barrier();
    return get8(next_length, 0);
}
