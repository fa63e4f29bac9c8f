/* Keeps the process id, and renews it in a forked child. */
#include "fork.h"

#include <errno.h>
#include <pthread.h>
#include <unistd.h>

/* Asking the kernel at each use would add a tenth to the cost of locking a file. */
static pid_t pid;

static void note_pid(void)
{
    pid = getpid();
}

bool follow_forks(void)
{
    note_pid();
    errno = pthread_atfork(NULL, NULL, note_pid);
    if (errno == 0)
        return true;
    (void)PyErr_SetFromErrno(PyExc_OSError);
    return false;
}

long own_pid(void)
{
    return pid;
}
