/* macOS's ways, and the barriers that darwin.h declares. */
#include "support/system.h"

#include "os/system.h"

#include <signal.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

static pid_t parent;

static void *watch_parent(void *unused)
{
    while (getppid() == parent)
        (void)usleep(100000);
    (void)raise(SIGKILL);
    return unused;
}

int die_with_parent(void)
{
    pthread_t watcher;

    parent = getppid();
    errno = pthread_create(&watcher, NULL, watch_parent, NULL);
    return errno == 0 ? 0 : -1;
}

int adopt_orphans(void)
{
    return cby_unsupported();
}

int exchange_names(const char *one, const char *other)
{
    return renamex_np(one, other, RENAME_SWAP);
}

pid_t peer_pid(int fd)
{
    pid_t peer;
    socklen_t size = sizeof(peer);

    return getsockopt(fd, SOL_LOCAL, LOCAL_PEERPID, &peer, &size) < 0 ? -1 : peer;
}

int pthread_barrier_init(pthread_barrier_t *barrier, const void *attributes, unsigned count)
{
    (void)attributes;
    *barrier =
        (pthread_barrier_t){PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, count, 0, 0};
    return 0;
}

int pthread_barrier_wait(pthread_barrier_t *barrier)
{
    (void)pthread_mutex_lock(&barrier->mutex);

    unsigned round = barrier->round;

    if (++barrier->arrived == barrier->count) {
        barrier->arrived = 0;
        barrier->round++;
        (void)pthread_cond_broadcast(&barrier->opened);
    }
    while (barrier->round == round)
        (void)pthread_cond_wait(&barrier->opened, &barrier->mutex);
    return pthread_mutex_unlock(&barrier->mutex);
}
