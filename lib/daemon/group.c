/* Founding, signalling and reaping a server's process group. */
#include "daemon/group.h"

#include "os/child.h"
#include "os/clock.h"
#include "os/cloexec.h"
#include "os/events.h"
#include "os/fd.h"

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

pid_t cby_group_found(struct cby_group *group)
{
    int ends[2];

    *group = (struct cby_group){.lifeline = -1, .status = CBY_UNKNOWN_STATUS};
    /* An orphan that nobody reaps would keep the group from ever looking empty. */
    cby_adopt_orphans();
    if (cby_pipe(ends) < 0)
        return -1;

    pid_t standby = fork();

    cby_close(&ends[standby == 0 ? 1 : 0]);
    group->lifeline = ends[standby == 0 ? 0 : 1];
    if (standby <= 0)
        return standby;
    group->id = group->standby = standby;
    return setpgid(standby, standby) < 0 ? -1 : standby;
}

void cby_group_inherit(struct cby_group *group)
{
    char byte;

    while (cby_read(group->lifeline, &byte, 1) != 0)
        (void)cby_sleep(-1, CBY_SECOND / 10);
    cby_close(&group->lifeline);
    /* If we are still in the group, no server was let into it. */
    group->id = getpgrp() != getpid() ? getpid() : 0;
    group->is_inherited = true;
}

/* The server waits until the standby has left the group, or that could never be seen to empty. */
_Noreturn static void run_child(int *go, int failures, cby_become_fn *become, const void *context)
{
    int report[2] = {0, 0};
    char byte;

    cby_signals_reset();
    cby_close(&go[1]);
    errno = ECANCELED;
    if (cby_read(go[0], &byte, 1) == 1)
        become(context, &report[0]);
    report[1] = errno;
    (void)cby_write_retrying(failures, report, sizeof(report));
    _exit(127);
}

static int await_exec(const struct cby_group *group, pid_t server, int *go, int failures,
                      int *failure)
{
    int report[2];

    if (setpgid(server, group->id) == 0 && setpgid(group->standby, getpgrp()) == 0)
        (void)cby_write_retrying(go[1], "", 1);
    cby_close(&go[1]);
    if (cby_read(failures, report, sizeof(report)) != (ssize_t)sizeof(report))
        return 0;
    (void)CBY_RETRY(waitpid(server, NULL, 0));
    *failure = report[0];
    errno = report[1];
    return -1;
}

int cby_group_start(struct cby_group *group, cby_become_fn *become, const void *context,
                    int *failure)
{
    int go[2] = {-1, -1}, failures[2] = {-1, -1};
    pid_t server = cby_pipe(go) < 0 || cby_pipe(failures) < 0 ? -1 : fork();

    if (server == 0)
        run_child(go, failures[1], become, context);
    cby_close(&failures[1]);

    int result = server < 0 ? -1 : await_exec(group, server, go, failures[0], failure);

    cby_close(&go[0]);
    cby_close(&go[1]);
    cby_close(&failures[0]);
    if (result == 0)
        group->server = server;
    return result;
}

/* The pid only tells whether to go on waiting. A stranger that reused it is in another group. */
static bool inherited_server_runs(const struct cby_group *group)
{
    pid_t its_group = getpgid(group->server);

    return (its_group == group->id || its_group == group->server) && !cby_is_zombie(group->server);
}

void cby_group_update(struct cby_group *group)
{
    pid_t ended;
    int status;

    while ((ended = CBY_RETRY(waitpid(-1, &status, WNOHANG))) > 0) {
        if (ended == group->standby)
            group->standby = 0;
        if (ended != group->server)
            continue;
        group->server = 0;
        group->status = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
    }
    if (group->is_inherited && group->server != 0 && !inherited_server_runs(group))
        group->server = 0;
    /* Forget the id at once: if the standby was killed, only the members reserved it. */
    if (group->id != 0 && kill(-group->id, 0) < 0)
        group->id = 0;
}

void cby_group_signal(const struct cby_group *group, int signal_number)
{
    if (group->id != 0)
        (void)kill(-group->id, signal_number);
    if (group->is_inherited || group->server == 0)
        return;

    /* A server may have left the group, as for one of its own. Until it is reaped, its pid is safe.
     */
    pid_t its_group = getpgid(group->server);

    if (its_group != group->id)
        (void)kill(its_group == group->server ? -group->server : group->server, signal_number);
}

void cby_group_close(struct cby_group *group)
{
    if (group->standby != 0 && kill(group->standby, SIGKILL) == 0)
        (void)CBY_RETRY(waitpid(group->standby, NULL, 0));
    group->id = group->standby = 0;
    cby_close(&group->lifeline);
}
