/* The example BucketSort on MPI, which delivers by MPI_Alltoallv as NAS IS does. Arguments: KEYS ROUNDS */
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

/* Returns the number of keys that arrived. */
static int deliver(const int *restrict keys, int count, int *restrict grouped, int *inbox, int room) {
    int sent[npes], starts[npes], next[npes], received[npes], places[npes], total = 0;
    memset(sent, 0, sizeof sent);
    for (int i = 0; i < count; i++) sent[keys[i] >> RANGE_BITS]++;
    for (int pe = 0; pe < npes; pe++) next[pe] = starts[pe] = pe ? starts[pe - 1] + sent[pe - 1] : 0;
    for (int i = 0; i < count; i++) grouped[next[keys[i] >> RANGE_BITS]++] = keys[i];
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

static uint64_t sum_of_hashes(const int *keys, int count) {
    uint64_t sum = 0;
    for (int i = 0; i < count; i++) sum += hash(keys[i]);
    return sum;
}

static bool in_order(const int *mine, int count) {
    int descents = 0;
    for (int i = 1; i < count; i++) descents += mine[i] < mine[i - 1];
    return count == 0 || (!descents && mine[0] >> RANGE_BITS == me && mine[count - 1] >> RANGE_BITS == me);
}

int main(int argc, char **argv) {
    start(&argc, &argv);
    require(argc == 3, "usage: KEYS ROUNDS");
    int count = atoi(argv[1]), rounds = atoi(argv[2]), room = count + count / 8 + 1024;
    int *keys = allocate(count * sizeof(int)), *grouped = allocate(count * sizeof(int));
    int *inbox = allocate(room * sizeof(int));
    uint64_t bound = (uint64_t)npes * RANGE, checksum = 0;
    for (int round = 0; round < rounds; round++) {
        uint64_t first = ((uint64_t)round * npes + me) * count;
        for (int i = 0; i < count; i++) keys[i] = (hash(first + i) >> 32) * bound >> 32;
        int mine = deliver(keys, count, grouped, inbox, room);
        counting_sort(inbox, mine);
        require(in_order(inbox, mine), "a key is out of place");
        uint64_t sorted = sum_of_hashes(inbox, mine);
        require(sum_of_all(sum_of_hashes(keys, count) - sorted) == 0, "a key was lost");
        checksum += sorted;
    }
    return finish(checksum);
}
