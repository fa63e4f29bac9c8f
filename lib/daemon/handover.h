/* What passes between a supervisor and its starter: descriptors, arguments and reports. */
#ifndef CBY_DAEMON_HANDOVER_H
#define CBY_DAEMON_HANDOVER_H

#include "sync/lockdir.h"

/* The descriptors that a supervisor starts with. The first four are the server's too. */
enum {
    CBY_FD_INPUT,
    CBY_FD_OUTPUT,
    CBY_FD_ERRORS,
    CBY_ACTIVATED_FD, /* a copy of the input, if there is no activated socket */
    CBY_FD_STATUS,
    CBY_FD_ROOT,
    CBY_FD_LOCK,
    CBY_FD_LOCK_FIFO,
    CBY_FD_LOG_EDITOR,
    CBY_FD_ANNOUNCEMENT, /* a copy of the root, if that is not announced */
    CBY_FD_COUNT,
};

/* Its arguments. A setting that is absent is "". */
enum {
    CBY_ARG_NAME,
    CBY_ARG_OPTION,
    CBY_ARG_ROOT,
    CBY_ARG_DOMAIN,
    CBY_ARG_SOCKET, /* the entry */
    CBY_ARG_FLAGS,  /* in hex, as is the token */
    CBY_ARG_TOKEN,
    CBY_ARG_VERSION,
    CBY_ARG_KEY,
    CBY_ARG_DIRECTORY,
    CBY_ARG_PROGRAM,
    CBY_ARG_COMMAND, /* and all that follow */
};

#define CBY_SUPERVISOR_NAME "cubby-supervise"

/* A report from the supervisor to its starter. Only CBY_START_BOUND is followed by another. */
struct cby_start_status {
    enum {
        CBY_START_FAULT,        /* value is the errno of the supervisor's own failure */
        CBY_START_CANNOT_RUN,   /* value is exec's errno */
        CBY_START_CANNOT_ENTER, /* value is chdir's errno */
        CBY_START_BOUND,        /* the socket is there */
        CBY_START_EXITED,       /* value is the server's status, as a shell would give it */
        CBY_START_LEFT,         /* the server listened, and then exited with status 0 */
        CBY_START_STOPPED,      /* it was stopped or replaced */
    } kind;
    int value;
};

#endif
