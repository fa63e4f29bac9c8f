/* Finding a descriptor's handles. */
#include "os/windows/handle.h"

#include <fcntl.h>
#include <io.h>

/* The C library's own limit. */
#define MOST_DESCRIPTORS 8192

_invalid_parameter_handler _set_thread_local_invalid_parameter_handler(_invalid_parameter_handler);

static HANDLE lock_handles[MOST_DESCRIPTORS];

static void ignore(const wchar_t *expression, const wchar_t *function, const wchar_t *file,
                   unsigned line, uintptr_t reserved)
{
    (void)expression, (void)function, (void)file, (void)line, (void)reserved;
}

/* By default, the C library ends a process that asks about a closed descriptor. */
HANDLE cby_handle_of(int fd)
{
    _invalid_parameter_handler before = _set_thread_local_invalid_parameter_handler(ignore);
    intptr_t handle = fd < MOST_DESCRIPTORS ? _get_osfhandle(fd) : -1;

    (void)_set_thread_local_invalid_parameter_handler(before);
    if (handle > 0)
        return (HANDLE)handle; /* NOLINT(performance-no-int-to-ptr) */
    errno = EBADF;
    return NULL;
}

int cby_descriptor_for(HANDLE handle, int flags)
{
    if (handle == NULL)
        return -1;

    int fd = _open_osfhandle((intptr_t)handle, (flags & O_APPEND) | O_NOINHERIT);

    if (fd < 0)
        cby_nt_close(&handle);
    return fd;
}

HANDLE *cby_lock_handle_of(int fd)
{
    return &lock_handles[fd % MOST_DESCRIPTORS];
}
