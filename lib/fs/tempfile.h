/*
 * A file or directory that is made beside its destination and appears there only when complete.
 * While it has a name, .cubby-RANDOM.part, its maker holds flock on it: one that can be locked was
 * left by a process that died.
 */
#ifndef CBY_FS_TEMPFILE_H
#define CBY_FS_TEMPFILE_H

#include "base/layout.h"
#include "resolve/entry.h"

struct cby_tempfile {
    int fd; /* -1 when there is none */
    bool is_directory;
    mode_t added; /* the owner's permissions that a directory has only so that it can be filled */
    char name[CBY_RANDOM_NAME_SIZE]; /* "" while it has none */
};

/* mode is less the umask; see added. After a failure there is nothing to discard. */
int cby_tempfile_create(struct cby_tempfile *temp, const struct cby_entry *destination, mode_t mode,
                        cubby_error **error);
int cby_tempfile_mkdir(struct cby_tempfile *temp, const struct cby_entry *destination, mode_t mode,
                       cubby_error **error);

/* Flushes it and moves it into place. flags are CUBBY_WRITE_*. It is still to be closed. */
int cby_tempfile_commit(struct cby_tempfile *temp, const struct cby_entry *destination,
                        uint64_t flags, cubby_error **error);

/* Removes it unless it was committed. Keeps errno. */
void cby_tempfile_close(struct cby_tempfile *temp, const struct cby_entry *destination);

#endif
