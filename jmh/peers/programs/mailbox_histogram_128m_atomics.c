/* The peer of mailbox_histogram_128m. */
#include <shmem.h>

#define NAME "mailbox_histogram_128m_atomics"
#define BINS ((size_t)1 << 24)

#include "histogram.h"
