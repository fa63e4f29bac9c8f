/*
 * poll(2). On macOS a named FIFO is ready only while it holds bytes, so the end of its last writer
 * wakes nobody. XNU: poll_nocancel, filt_vnode_common, vnode_readable_data_count. FreeBSD reports
 * that end as Linux does: pipe_poll.
 */
#include "bsd-rules/rules.h"

#include <poll.h>
#include <stdint.h>
#include <time.h>

static int64_t now_ms(void)
{
    struct timespec now = {0};

    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

/* Returns how many descriptors are still ready. */
static int hide_hangups(struct pollfd *fds, nfds_t count)
{
    int ready = 0;

    for (nfds_t i = 0; i < count; i++) {
        if (DARWIN && (fds[i].revents & POLLHUP) != 0 && is_named_fifo(fds[i].fd))
            fds[i].revents &= ~POLLHUP;
        ready += fds[i].revents != 0;
    }
    return ready;
}

WRAP(int, poll, (struct pollfd * fds, nfds_t count, int timeout))
{
    int64_t deadline = now_ms() + timeout;
    int ready;

    while ((ready = linux_poll(fds, count, timeout)) > 0) {
        ready = hide_hangups(fds, count);
        if (ready > 0 || timeout == 0)
            break;
        /* Linux would return at once again, so wait in short steps that a signal can end. */
        if (linux_poll(NULL, 0, 1) < 0)
            return -1;
        if (timeout > 0) {
            int64_t left = deadline - now_ms();

            timeout = left > 0 ? (int)left : 0;
        }
    }
    return ready;
}
