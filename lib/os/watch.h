/* Watching a directory for new entries, where the system can. */
#ifndef CBY_OS_WATCH_H
#define CBY_OS_WATCH_H

#include "os/system.h"

#include <stdbool.h>

/* A descriptor that a new entry makes readable, or -1: then the caller must poll the directory. */
int cby_watch_open(int directory);

/* Empties the descriptor. False if there was nothing in it. */
bool cby_watch_drain(int fd);

#endif
