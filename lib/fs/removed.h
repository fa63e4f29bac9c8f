/* Telling a directory that was removed from one that is empty. */
#ifndef CBY_FS_REMOVED_H
#define CBY_FS_REMOVED_H

#include "os/removed.h"
#include "resolve/entry.h"

/* For a stream on entry that has come to its end. */
static inline int cby_check_not_removed(const struct cby_entry *entry, cby_stream *stream,
                                        cubby_error **error)
{
    int removed = cby_is_removed(cby_stream_fd(stream));

    if (removed < 0)
        return cby_entry_fail_errno(error, entry, "cannot examine the directory");
    return removed ? cby_fail_removed(error, entry->dir, entry->path) : 0;
}

#endif
