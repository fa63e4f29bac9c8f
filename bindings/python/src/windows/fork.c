/* Windows has no fork, so the process id never changes. */
#include "../fork.h"

#include <process.h>

bool follow_forks(void)
{
    return true;
}

long own_pid(void)
{
    return _getpid();
}
