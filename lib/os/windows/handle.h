/* The handles behind descriptors. Descriptors are the C library's, so that callers can use them. */
#ifndef CBY_OS_WINDOWS_HANDLE_H
#define CBY_OS_WINDOWS_HANDLE_H

#include "os/windows/nt.h"

/* The handle stays the descriptor's. */
HANDLE cby_handle_of(int fd);

/* Takes over handle, even on failure. NULL passes through as -1. flags may have O_APPEND. */
int cby_descriptor_for(HANDLE handle, int flags);

/*
 * The handle that holds a directory's flock, or NULL: see flock.c. It is closed and duplicated with
 * fd, which must be open.
 */
HANDLE *cby_lock_handle_of(int fd);

#endif
