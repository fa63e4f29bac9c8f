/* procctl(2), and FreeBSD's other ways. */
#include "support/system.h"

#include <signal.h>
#include <stdio.h>
#include <sys/param.h>
#include <sys/procctl.h>
#include <sys/socket.h>
#include <sys/ucred.h>
#include <sys/un.h>
#include <sys/wait.h>

int die_with_parent(void)
{
    int signal_number = SIGKILL;

    return procctl(P_PID, 0, PROC_PDEATHSIG_CTL, &signal_number);
}

int adopt_orphans(void)
{
    return procctl(P_PID, 0, PROC_REAP_ACQUIRE, NULL);
}

/* Three steps, through a name in the working directory. */
int exchange_names(const char *one, const char *other)
{
    if (rename(one, "exchanged") < 0)
        return -1;
    if (rename(other, one) == 0 && rename("exchanged", other) == 0)
        return 0;

    /* The tree was replaced meanwhile. What is in hand must not block the next exchange. */
    static unsigned strays;
    char stray[32];

    (void)snprintf(stray, sizeof(stray), "stray-%u", strays++);
    (void)rename("exchanged", stray);
    return -1;
}

pid_t peer_pid(int fd)
{
    struct xucred peer;
    socklen_t size = sizeof(peer);

    return getsockopt(fd, SOL_LOCAL, LOCAL_PEERCRED, &peer, &size) < 0 ? -1 : peer.cr_pid;
}
