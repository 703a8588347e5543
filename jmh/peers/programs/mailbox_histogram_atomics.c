/* The peer of mailbox_histogram. */
#include <shmem.h>

#define NAME "mailbox_histogram_atomics"
#define BINS ((size_t)1 << 12)

#include "histogram.h"
