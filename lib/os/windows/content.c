/* Syncing. Copies go through a buffer, and fill holes. */
#include "os/content.h"

#include "os/windows/handle.h"
#include "os/windows/open.h"

#include <io.h>
#include <stdio.h>

static int flush(HANDLE file)
{
    return FlushFileBuffers(file) ? 0 : cby_win32_fail();
}

/* Flushing takes a handle that can write. EINVAL is how a directory says that it cannot be synced.
 */
static int flush_directory(HANDLE dir)
{
    HANDLE writable = cby_nt_reopen(dir, &(struct cby_open_request){.access = FILE_ADD_FILE});
    int result = writable != NULL ? flush(writable) : -1;

    cby_nt_close(&writable);
    if (result < 0 && (errno == EACCES || errno == EBUSY || errno == ENOTSUP))
        errno = EINVAL;
    return result;
}

int cby_sync(int fd)
{
    HANDLE file = cby_handle_of(fd);

    if (file == NULL)
        return -1;
    if (flush(file) == 0)
        return 0;
    return errno == EACCES ? flush_directory(file) : -1;
}

/* Only an administrator may flush a volume. Flushing a file commits the journal up to it. */
int cby_sync_file_system(int fd)
{
    return cby_sync(fd);
}

int cby_can_sync_file_system(int fd)
{
    (void)fd;
    return 0;
}

ssize_t cby_copy_range(int from, int to, off_t offset, size_t size)
{
    (void)from, (void)to, (void)offset, (void)size;
    return cby_unsupported();
}

int cby_find_data(int fd, off_t offset, off_t *start, off_t *end)
{
    (void)fd;
    *start = *end = offset;
    return cby_unsupported();
}

off_t cby_find_end(int fd)
{
    return _lseeki64(fd, 0, SEEK_END);
}
