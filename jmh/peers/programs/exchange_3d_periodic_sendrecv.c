/* The peer of exchange_3d_periodic. */
#define NAME "exchange_3d_periodic_sendrecv"
#define AXES 3
#define POINTS 128
#define WRAPS 1
#define CALLS 50
#include "exchange.h"
