/* The example Gups on MPI. As in HPC Challenge's own code, each update goes to the owner of its word, in buckets, and
 * a process looks at most 1,024 ahead. Argument: SCALE */
#include "twin.h"

#define BATCH 1024
#define AHEAD 32 /* updates between a prefetch and its use */
#define POLYNOMIAL 7

static inline uint64_t next(uint64_t random) { return random << 1 ^ ((int64_t)random >> 63 & POLYNOMIAL); }

static uint64_t stream_at(uint64_t position) {
    uint64_t power = 1;
    for (int bit = 62; bit >= 0; bit--) {
        uint64_t square = 0;
        for (int term = 63; term >= 0; term--) square = next(square) ^ (power >> term & 1) * power;
        power = position >> bit & 1 ? next(square) : square;
    }
    return power;
}

static void apply(const uint64_t *bucket, int count, uint64_t *table, long mask, long first) {
    for (int i = 0; i < count; i++) {
        if (i + AHEAD < count) __builtin_prefetch(&table[(bucket[i + AHEAD] & mask) - first], 1);
        table[(bucket[i] & mask) - first] ^= bucket[i];
    }
}

int main(int argc, char **argv) {
    start(&argc, &argv);
    require(argc == 2, "usage: SCALE");
    int scale = atoi(argv[1]), pes = npes;
    long words = 1L << scale, first = (me * words + pes - 1) / pes, mine = ((me + 1) * words + pes - 1) / pes - first;
    uint64_t *table = allocate(mine * 8), *out = allocate(2 * pes * BATCH * 8), *in = out + pes * BATCH;
    for (long i = 0; i < mine; i++) table[i] = first + i;

    uint64_t random = stream_at(4 * first);
    int counts[pes];
    MPI_Request requests[2 * pes];
    MPI_Status arrived[2 * pes];
    for (long done = 0; done < 4 * ((words + pes - 1) / pes); done += BATCH) {
        for (int pe = 0; pe < pes; pe++)
            MPI_Irecv(in + pe * BATCH, BATCH, MPI_UINT64_T, pe == me ? MPI_PROC_NULL : pe, 0, MPI_COMM_WORLD,
                      &requests[pe]);
        memset(counts, 0, sizeof counts);
        for (long i = done; i < done + BATCH && i < 4 * mine; i++) {
            random = next(random);
            int owner = (random & (words - 1)) * pes >> scale;
            out[owner * BATCH + counts[owner]++] = random;
        }
        for (int pe = 0; pe < pes; pe++)
            MPI_Isend(out + pe * BATCH, counts[pe], MPI_UINT64_T, pe == me ? MPI_PROC_NULL : pe, 0, MPI_COMM_WORLD,
                      &requests[pes + pe]);
        apply(out + me * BATCH, counts[me], table, words - 1, first);
        MPI_Waitall(2 * pes, requests, arrived);
        for (int pe = 0, count; pe < pes; pe++) {
            MPI_Get_count(&arrived[pe], MPI_UINT64_T, &count);
            apply(in + pe * BATCH, count, table, words - 1, first);
        }
    }

    uint64_t checksum = 0;
    for (long i = 0; i < mine; i++) checksum += table[i];
    return finish(checksum);
}
