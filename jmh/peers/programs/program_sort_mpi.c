/* The example BucketSort on MPI, which delivers by MPI_Alltoallv as NAS IS does. Each owner's bucket has a margin,
 * which spares a pass that counts the keys. Arguments: KEYS ROUNDS */
#include "twin.h"

#define RANGE_BITS 16
#define RANGE (1 << RANGE_BITS)

/* The nth random number of SplitMix64. */
static inline uint64_t hash(uint64_t n) {
    uint64_t z = n * UINT64_C(0x9e3779b97f4a7c15);
    z = (z ^ (z >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    z = (z ^ (z >> 27)) * UINT64_C(0x94d049bb133111eb);
    return z ^ (z >> 31);
}

/* Uniform keys stay far within it. */
static int with_margin(int count) { return count + count / 8 + 1024; }

/* Returns the number of keys that arrived. */
static int deliver(const int *restrict keys, int count, int *restrict grouped, int *inbox, int room) {
    int sent[npes], starts[npes], ends[npes], received[npes], places[npes], total = 0;
    int bucket = with_margin(count / npes);
    for (int pe = 0; pe < npes; pe++) ends[pe] = starts[pe] = pe * bucket;
    for (int i = 0; i < count; i++) grouped[ends[keys[i] >> RANGE_BITS]++] = keys[i];
    for (int pe = 0; pe < npes; pe++) require((sent[pe] = ends[pe] - starts[pe]) <= bucket, "a bucket is too small");
    MPI_Alltoall(sent, 1, MPI_INT, received, 1, MPI_INT, MPI_COMM_WORLD);
    for (int pe = 0; pe < npes; total += received[pe++]) places[pe] = total;
    require(total <= room, "the inbox is too small");
    MPI_Alltoallv(grouped, sent, starts, MPI_INT, inbox, received, places, MPI_INT, MPI_COMM_WORLD);
    return total;
}

static void counting_sort(int *restrict mine, int count) {
    static int counts[RANGE];
    int lowest = me * RANGE;
    memset(counts, 0, sizeof counts);
    for (int i = 0; i < count; i++) counts[mine[i] - lowest]++;
    for (int value = 0; value < RANGE; mine += counts[value++])
        for (int i = 0; i < counts[value]; i++) mine[i] = lowest + value;
}

static uint64_t checksum_of(const int *sorted, int count) {
    uint64_t sum = 0;
    for (int i = 0; i < count; i++) sum += sorted[i] ^ i;
    return sum;
}

int main(int argc, char **argv) {
    start(&argc, &argv);
    require(argc == 3, "usage: KEYS ROUNDS");
    int count = atoi(argv[1]), rounds = atoi(argv[2]), room = with_margin(count);
    int *keys = allocate(count * sizeof(int)), *grouped = allocate(npes * sizeof(int) * with_margin(count / npes));
    int *inbox = allocate(room * sizeof(int));
    uint64_t bound = (uint64_t)npes * RANGE, checksum = 0;
    for (int round = 0; round < rounds; round++) {
        uint64_t first = ((uint64_t)round * npes + me) * count;
        for (int i = 0; i < count; i++) keys[i] = (hash(first + i) >> 32) * bound >> 32;
        int mine = deliver(keys, count, grouped, inbox, room);
        counting_sort(inbox, mine);
        checksum += checksum_of(inbox, mine);
    }
    return finish(checksum);
}
