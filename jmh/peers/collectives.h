/* The loops of collectives. Part of metrics.h. */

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
