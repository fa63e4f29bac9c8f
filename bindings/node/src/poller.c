/*
 * Polls in a thread of its own. poll(2) on macOS does not report a FIFO's end of file, so whoever
 * watches a wait's descriptor also keeps to cubby_wait_delay_ms.
 */
#include "poller.h"

#include "base/array.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <unistd.h>

struct watch {
    int fd;
    uint32_t id;
};

struct poller {
    poller_fn *on_ready;
    void *context;
    pthread_t thread;
    int wake[2]; /* a pipe, written to interrupt poll */

    pthread_mutex_t mutex; /* guards what follows */
    struct watch *watches;
    size_t count, capacity;
    bool changed; /* since the thread copied the watches; the pipe then holds one byte */
    bool stopping;
};

/* The thread's copy of the watches. The pipe comes last. */
struct poll_set {
    struct pollfd *fds;
    size_t capacity;
};

static void announce_change(struct poller *poller)
{
    /* The write cannot fail or block: the pipe is empty, and both of its ends are ours. */
    if (!poller->changed)
        poller->changed = write(poller->wake[1], "", 1) == 1;
}

static void accept_change(struct poller *poller)
{
    char byte;

    if (poller->changed)
        poller->changed = read(poller->wake[0], &byte, 1) != 1;
}

static void drop(struct poller *poller, size_t index)
{
    poller->watches[index] = poller->watches[--poller->count];
}

/* Polls with the mutex released, and returns 0 or an errno. */
static int poll_watches(struct poller *poller, struct poll_set *set)
{
    size_t count = poller->count;
    struct pollfd *fds = cby_array_grow(set->fds, &set->capacity, count + 1, sizeof(*fds));

    if (fds == NULL)
        return ENOMEM;
    set->fds = fds;
    for (size_t i = 0; i < count; i++)
        set->fds[i] = (struct pollfd){.fd = poller->watches[i].fd, .events = POLLIN};
    set->fds[count] = (struct pollfd){.fd = poller->wake[0], .events = POLLIN};
    (void)pthread_mutex_unlock(&poller->mutex);

    int code = poll(set->fds, (nfds_t)count + 1, -1) < 0 ? errno : 0;

    (void)pthread_mutex_lock(&poller->mutex);
    return code;
}

/* Goes backwards, so that dropping a watch moves none that is yet to be looked at. */
static void report(struct poller *poller, const struct poll_set *set, int code)
{
    for (size_t i = poller->count; i-- > 0;) {
        if (code != 0 || set->fds[i].revents != 0) {
            poller->on_ready(poller->context, poller->watches[i].id, code);
            drop(poller, i);
        }
    }
}

/* Reads instead of polling, so that a poll that keeps failing does not make the thread spin. */
static void wait_for_change(struct poller *poller)
{
    char byte;

    (void)pthread_mutex_unlock(&poller->mutex);

    bool emptied = read(poller->wake[0], &byte, 1) == 1;

    (void)pthread_mutex_lock(&poller->mutex);
    if (emptied)
        poller->changed = false;
}

static void *run(void *data)
{
    struct poller *poller = data;
    struct poll_set set = {0};

    (void)pthread_mutex_lock(&poller->mutex);
    while (!poller->stopping) {
        if (poller->count == 0) {
            wait_for_change(poller);
            continue;
        }
        accept_change(poller);

        int code = poll_watches(poller, &set);

        /* After a change, a number may name another file. What is ready will be ready again. */
        if (!poller->changed && code != EINTR)
            report(poller, &set, code);
    }
    (void)pthread_mutex_unlock(&poller->mutex);
    free(set.fds);
    return NULL;
}

/* Signals are the runtime's to handle, so the thread starts with all of them blocked. */
static int start_thread(struct poller *poller)
{
    sigset_t all, before;

    (void)sigfillset(&all);
    (void)pthread_sigmask(SIG_SETMASK, &all, &before);

    int code = pthread_create(&poller->thread, NULL, run, poller);

    (void)pthread_sigmask(SIG_SETMASK, &before, NULL);
    return code;
}

/* macOS has no pipe2. A child that inherits the pipe in between does no harm to the poller. */
static int open_pipe(int ends[2])
{
    if (pipe(ends) < 0 || fcntl(ends[0], F_SETFD, FD_CLOEXEC) < 0 ||
        fcntl(ends[1], F_SETFD, FD_CLOEXEC) < 0)
        return errno;
    return 0;
}

static void destroy(struct poller *poller)
{
    for (size_t i = 0; i < 2; i++) {
        if (poller->wake[i] >= 0)
            (void)close(poller->wake[i]);
    }
    (void)pthread_mutex_destroy(&poller->mutex);
    free(poller->watches);
    free(poller);
}

int poller_start(poller_fn *on_ready, void *context, struct poller **poller)
{
    struct poller *made = malloc(sizeof(*made));

    if (made == NULL)
        return ENOMEM;
    *made = (struct poller){
        .on_ready = on_ready,
        .context = context,
        .wake = {-1, -1},
        .mutex = PTHREAD_MUTEX_INITIALIZER,
    };

    int code = open_pipe(made->wake);

    if (code == 0)
        code = start_thread(made);
    if (code == 0)
        *poller = made;
    else
        destroy(made);
    return code;
}

int poller_add(struct poller *poller, int fd, uint32_t id)
{
    (void)pthread_mutex_lock(&poller->mutex);

    struct watch *watches =
        cby_array_grow(poller->watches, &poller->capacity, poller->count + 1, sizeof(*watches));

    if (watches != NULL) {
        poller->watches = watches;
        poller->watches[poller->count++] = (struct watch){fd, id};
        announce_change(poller);
    }
    (void)pthread_mutex_unlock(&poller->mutex);
    return watches != NULL ? 0 : ENOMEM;
}

void poller_remove(struct poller *poller, uint32_t id)
{
    (void)pthread_mutex_lock(&poller->mutex);
    for (size_t i = 0; i < poller->count; i++) {
        if (poller->watches[i].id == id) {
            drop(poller, i);
            announce_change(poller);
            break;
        }
    }
    (void)pthread_mutex_unlock(&poller->mutex);
}

void poller_stop(struct poller *poller)
{
    (void)pthread_mutex_lock(&poller->mutex);
    poller->stopping = true;
    announce_change(poller);
    (void)pthread_mutex_unlock(&poller->mutex);
    (void)pthread_join(poller->thread, NULL);
    destroy(poller);
}
