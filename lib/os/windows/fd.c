/* Descriptors. Reads and writes go to the handle, since the C library's would hide their errors. */
#include "os/fd.h"

#include "os/windows/handle.h"

#include <io.h>
#include <stdio.h>

static DWORD bounded(size_t size)
{
    return size < (1U << 30) ? (DWORD)size : (1U << 30);
}

int cby_close_written(int fd)
{
    cby_nt_close(cby_lock_handle_of(fd));
    return _close(fd);
}

void cby_close(int *fd)
{
    int saved = errno;

    if (*fd >= 0)
        (void)cby_close_written(*fd);
    *fd = -1;
    errno = saved;
}

static OVERLAPPED position_of(off_t offset)
{
    return (OVERLAPPED){.Offset = (DWORD)offset, .OffsetHigh = (DWORD)(offset >> 32)};
}

static ssize_t read_from(int fd, void *data, size_t size, OVERLAPPED *position)
{
    HANDLE file = cby_handle_of(fd);
    DWORD count;

    if (file == NULL)
        return -1;
    if (ReadFile(file, data, bounded(size), &count, position))
        return count;
    return GetLastError() == ERROR_HANDLE_EOF ? 0 : cby_win32_fail();
}

ssize_t cby_read(int fd, void *data, size_t size)
{
    return read_from(fd, data, size, NULL);
}

/* Unlike pread(2), this moves the offset. */
ssize_t cby_read_at(int fd, void *data, size_t size, off_t offset)
{
    OVERLAPPED position = position_of(offset);

    return read_from(fd, data, size, &position);
}

int cby_write_all(int fd, const void *data, size_t size)
{
    HANDLE file = cby_handle_of(fd);
    DWORD count;

    if (file == NULL)
        return -1;
    for (const char *at = data; size > 0; at += count, size -= count) {
        if (!WriteFile(file, at, bounded(size), &count, NULL))
            return cby_win32_fail();
    }
    return 0;
}

int cby_write_all_at(int fd, const void *data, size_t size, off_t offset)
{
    return _lseeki64(fd, offset, SEEK_SET) < 0 ? -1 : cby_write_all(fd, data, size);
}

static HANDLE duplicate(HANDLE handle, bool inheritable)
{
    HANDLE self = GetCurrentProcess(), copy = NULL;

    if (handle != NULL &&
        !DuplicateHandle(self, handle, self, &copy, 0, inheritable, DUPLICATE_SAME_ACCESS))
        (void)cby_win32_fail();
    return copy;
}

static int copy_descriptor(int fd, bool inheritable)
{
    int copy = cby_descriptor_for(duplicate(cby_handle_of(fd), inheritable), 0);

    if (copy < 0 || *cby_lock_handle_of(fd) == NULL)
        return copy;
    *cby_lock_handle_of(copy) = duplicate(*cby_lock_handle_of(fd), false);
    if (*cby_lock_handle_of(copy) == NULL)
        cby_close(&copy);
    return copy;
}

int cby_dup(int fd)
{
    return copy_descriptor(fd, false);
}

/* A child inherits the handle, and has no descriptor for it. */
int cby_dup_inheritable(int fd, int lowest)
{
    (void)lowest;
    return copy_descriptor(fd, true);
}

int cby_dup_onto(int fd, int target)
{
    (void)fd, (void)target;
    return cby_unsupported();
}

/* The C library keeps 0, 1 and 2 taken even in a process that was started without them. */
int cby_above_stdio(int fd)
{
    return fd;
}

/* Files never block, and appending was settled by the open. */
int cby_set_open_flags(int fd, int flags)
{
    (void)fd, (void)flags;
    return 0;
}
