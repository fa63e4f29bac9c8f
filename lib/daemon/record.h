/*
 * NAME.sv-run, which says what a supervisor runs. It is a symbolic link, so that one call reads it
 * whole. A supervisor that was killed leaves it behind, so it counts only while its token is set.
 */
#ifndef CBY_DAEMON_RECORD_H
#define CBY_DAEMON_RECORD_H

#include "os/date.h"
#include "sync/lockdir.h"

/* A longer key is cut, since macOS gives a link 1023 bytes. */
#define CBY_LONGEST_SHOWN_KEY 512

struct cby_record {
    int64_t token; /* the byte that the supervisor has locked on NAME.server */
    int64_t pid;   /* of the server, in the supervisor's namespace; only for people to read */
    char started[CBY_DATE_SIZE];
    char version[CUBBY_NAME_MAX + 1], key[CBY_LONGEST_SHOWN_KEY + 1];
};

/* sibling is any entry of the name. 1 if there is a record, else 0. */
int cby_record_read(const cubby_root *root, const char *sibling, struct cby_record *record,
                    cubby_error **error);

/* 1 while the supervisor with this token holds the name, else 0. */
int cby_record_is_live(const cubby_root *root, const char *sibling, int64_t token,
                       cubby_error **error);

/* 1 if there is a record and it is live, else 0. */
int cby_record_read_live(const cubby_root *root, const char *sibling, struct cby_record *record,
                         cubby_error **error);

/* Needs NAME.server. Replaces the record in one step. -1, with errno, on failure. */
int cby_record_write(const struct cby_lockdir *lockdir, const struct cby_record *record);

#endif
