/* Hearing that a directory has gained an entry, where the system can tell. */
#ifndef CBY_OS_WATCH_H
#define CBY_OS_WATCH_H

#include <stdbool.h>

/* A descriptor that becomes readable then, or -1: the caller must look from time to time. */
int cby_watch_open(int directory);

/* Empties the descriptor. False if there was nothing in it. */
bool cby_watch_drain(int fd);

#endif
