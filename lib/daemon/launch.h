/* Creating the supervisor's process: by running a command, or else by forking the caller. */
#ifndef CBY_DAEMON_LAUNCH_H
#define CBY_DAEMON_LAUNCH_H

#include "daemon/supervisor.h"

struct cby_launch {
    const char *command; /* the cubby command that the caller names, or "" */
    char **arguments, **environment;
    int fds[CBY_FD_COUNT];
};

int cby_launch(const cubby_root *root, struct cby_launch *launch, cubby_error **error);

#endif
