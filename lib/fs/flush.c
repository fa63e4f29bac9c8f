/* Flushes and syncs files and directories. */
#include "fs/flush.h"

#include "os/content.h"
#include "os/fd.h"
#include "os/file.h"

/* NFS reports a failed write when any descriptor is closed, and ours must keep its lock. */
static int flush(int fd)
{
    int copy = cby_dup(fd);

    return copy < 0 ? -1 : cby_close_written(copy);
}

int cby_flush_file(int fd, bool sync, const struct cby_entry *entry, cubby_error **error)
{
    if ((sync ? cby_sync(fd) : flush(fd)) == 0)
        return 0;
    return cby_entry_fail_errno(error, entry, "cannot store the new content");
}

int cby_sync_directory(int dir, int file, const struct cby_entry *entry, cubby_error **error)
{
    int fd = cby_open_at(dir, ".", O_RDONLY | O_DIRECTORY, 0);
    int result = fd >= 0 ? cby_sync(fd) : -1;

    /* A drop box can be written to but not opened; some file systems cannot sync a directory. */
    if (fd < 0 && errno == EACCES && file >= 0)
        result = cby_sync_file_system(file);
    else if (fd >= 0 && result < 0 && errno == EINVAL)
        result = 0;
    cby_close(&fd);
    if (result == 0)
        return 0;
    return cby_entry_fail_errno(error, entry,
                                "it was written, but its directory could not be synced");
}

/* Without a journal, syncfs writes the last blocks after it has flushed the drive's cache. */
int cby_sync_all(int dir, const struct cby_entry *entry, cubby_error **error)
{
    if (cby_sync_file_system(dir) == 0 && (cby_sync(dir) == 0 || errno == EINVAL))
        return 0;
    return cby_entry_fail_errno(error, entry, "cannot store the new content");
}
