/* Who keeps a lock busy, for the message of a wait that gives up. */
#ifndef CBY_SYNC_BUSY_H
#define CBY_SYNC_BUSY_H

#include "root/entry.h"
#include "sync/wait.h"

enum cby_busy {
    CBY_BUSY_NOBODY,
    CBY_BUSY_WRITER,
    CBY_BUSY_READERS,
    CBY_BUSY_SCRIPT,
    CBY_BUSY_ELSEWHERE,
};

/* Returns a cby_busy for the lock called entry. *fifo is what a writer or readers have open. */
int cby_busy_examine(const cubby_root *root, const char *entry, struct cby_stat *fifo,
                     cubby_error **error);

/*
 * These write "; held by process PID (COMMAND)" and so on, or "" if no holder can be seen. The
 * wait's own answer stands if they fail, and the text then says why.
 */
void cby_busy_name_holders(cubby_root *root, const char *entry,
                           char text[static CBY_HOLDERS_TEXT_SIZE]);
void cby_busy_name_file_holders(const struct cby_stat *file,
                                char text[static CBY_HOLDERS_TEXT_SIZE]);

#endif
