/* The mutex that run.c uses, as Windows's own, so that no library of threads is linked in. */
#ifndef CUBBY_NODE_WINDOWS_PTHREAD_H
#define CUBBY_NODE_WINDOWS_PTHREAD_H

#include <windows.h>

typedef SRWLOCK pthread_mutex_t;

#define PTHREAD_MUTEX_INITIALIZER SRWLOCK_INIT
#define pthread_mutex_lock AcquireSRWLockExclusive
#define pthread_mutex_unlock ReleaseSRWLockExclusive
#define pthread_mutex_destroy(mutex) (mutex)

#endif
