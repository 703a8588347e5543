/* The peer of exchange_3d. */
#define NAME "exchange_3d_sendrecv"
#define AXES 3
#define POINTS 128
#define WRAPS 0
#define CALLS 500
#include "exchange.h"
