/* The peer of exchange_2d_periodic. */
#define NAME "exchange_2d_periodic_sendrecv"
#define AXES 2
#define POINTS 64
#define WRAPS 1
#define CALLS 5000
#include "exchange.h"
