/* What a forked child does to itself. Neither call allocates or takes a lock. */
#ifndef CBY_OS_PROCESS_H
#define CBY_OS_PROCESS_H

#include "os/system.h"

/* Closes every descriptor from lowest up. */
void cby_close_from(int lowest);

/* Sets the name that ps(1) shows, where the system allows. It has at most 15 bytes. */
void cby_set_process_name(const char *name);

#endif
