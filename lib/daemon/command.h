/* Finding a cubby command that may be run as the supervisor. */
#ifndef CBY_DAEMON_COMMAND_H
#define CBY_DAEMON_COMMAND_H

#include "root/root.h"

/* The first argument of a supervisor. A command that does not contain it is another version. */
#define CBY_SUPERVISE_OPTION "--supervise=" CUBBY_VERSION

struct cby_command {
    char *path;          /* malloc'ed; NULL if no file was found */
    const char *refusal; /* why that file must not be run, or NULL */
};

/* Looks at `given` unless that is "", and else beside the shared library. */
void cby_command_find(const cubby_root *root, const char *given, struct cby_command *command);

#endif
