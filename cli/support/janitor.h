/* A process that removes a scratch directory if the command is killed before it can do so. */
#ifndef CLI_JANITOR_H
#define CLI_JANITOR_H

#include <cubby.h>
#include <sys/types.h>

struct janitor {
    pid_t pid;
    int lifeline; /* the janitor waits until we, CMD and CMD's children have all closed it */
};

/* Returns an exit status. */
int janitor_start(struct janitor *janitor, cubby_scratch *scratch);

/* Ends the janitor, which leaves the directory alone. */
void janitor_stop(struct janitor *janitor);

#endif
