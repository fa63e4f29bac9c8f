/*
 * An empty file stands for a FIFO. The system refuses an open that denies writing for as long as
 * any process has a handle that can write, which tells whether there is a writer. Nothing can be
 * polled, so nobody is woken: waiters look again.
 */
#include "os/fifo.h"

#include "os/file.h"
#include "os/windows/handle.h"
#include "os/windows/open.h"

int cby_fifo_make(int dir, const char *name)
{
    struct cby_open_request request = {.links = CBY_LINKS_OPENED,
                                       .options = FILE_NON_DIRECTORY_FILE,
                                       .creation = O_CREAT | O_EXCL,
                                       .mode = 0600,
                                       .patience = CBY_OWN_PATIENCE};
    HANDLE file = cby_nt_open(dir, name, &request);

    if (file == NULL)
        return -1;
    cby_nt_close(&file);
    return 0;
}

/* Wine replaces no file that is open, so there the name is missing for a moment. */
int cby_fifo_replace(int dir, const char *source, const char *destination)
{
    if (cby_is_wine() && cby_unlink_at(dir, destination) < 0 && errno != ENOENT)
        return -1;
    return cby_rename_at(dir, source, dir, destination);
}

int cby_fifo_wake_with(int fd, const char *note)
{
    (void)fd, (void)note;
    return 0;
}

int cby_fifo_wake(int fd)
{
    return cby_fifo_wake_with(fd, "");
}

/* One that has been removed has no writer that matters. */
int cby_fifo_probe(int fd, bool drain)
{
    struct cby_open_request request = {FILE_READ_DATA, CBY_LINKS_OPENED,
                                       .unshared = FILE_SHARE_WRITE};
    HANDLE probe = cby_nt_reopen(cby_handle_of(fd), &request);

    (void)drain;
    if (probe == NULL)
        return errno == EBUSY ? CBY_FIFO_HAS_WRITER : errno == ENOENT ? CBY_FIFO_NO_WRITER : -1;
    cby_nt_close(&probe);
    return CBY_FIFO_NO_WRITER;
}
