/* The exit statuses that cubby(1) documents. */
#ifndef CLI_EXIT_STATUS_H
#define CLI_EXIT_STATUS_H

enum {
    EXIT_YES = 0,
    EXIT_NO = 1,
    EXIT_USAGE = 2,
    EXIT_REFUSED = 65,
    EXIT_MISSING = 66,
    EXIT_SYSTEM = 74,
    EXIT_BUSY = 75,
    EXIT_ACCESS = 77,
    EXIT_CANNOT_RUN = 126,
    EXIT_NOT_FOUND = 127,
    EXIT_SIGNAL_BASE = 128,
};

#endif
