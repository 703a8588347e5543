/* The peer of exchange_2d. */
#define NAME "exchange_2d_sendrecv"
#define AXES 2
#define POINTS 64
#define WRAPS 0
#define CALLS 10000
#include "exchange.h"
