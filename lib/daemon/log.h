/*
 * NAME.log: a started server's output, and a line for the end of each run. The server writes to the
 * file itself, so that it survives its supervisor; the supervisor cuts the file when it is large.
 */
#ifndef CBY_DAEMON_LOG_H
#define CBY_DAEMON_LOG_H

#include "daemon/record.h"

#define CBY_UNKNOWN_STATUS (-1)
#define CBY_LOG_LINE_SIZE 512

struct cby_ending {
    int64_t pid;
    int status; /* as a shell would give it, or CBY_UNKNOWN_STATUS */
    char date[CBY_DATE_SIZE];
    char sentence[CBY_LOG_LINE_SIZE]; /* "process 12 ended with status 0...", unescaped */
};

/* sibling is any entry of the name. *appender is for the server, and *editor for the calls below.
 */
int cby_log_open(const cubby_root *root, const char *sibling, int *appender, int *editor,
                 cubby_error **error);

/* Cuts a log that is too large down to its end. Gives the size that it had, or -1 with errno. */
off_t cby_log_trim(int editor);

/* cause is "", or a few words on why the server was ended. -1, with errno, on failure. */
int cby_log_add_ending(int appender, int editor, const struct cby_record *record, int status,
                       const char *cause);

/* 1 if the log tells of an ending, which is then the last one; else 0. */
int cby_log_read_ending(const cubby_root *root, const char *sibling, struct cby_ending *ending,
                        cubby_error **error);

/* The cause that is given for a replacement. */
#define CBY_REPLACED_BY "replaced by version "

/* Whether the ending is that of version `old` being replaced by version `new`. */
bool cby_ending_is_replacement(const struct cby_ending *ending, const char *old, const char *new);

#endif
