/*
 * Passes descriptors to and from the host. It has a C library of its own, in which the same number
 * is another file, so only a handle can cross.
 */
#include <windows.h>

/* operations.h has its own. */
#undef ERROR
#undef TEXT

#include "../notes.h"
#include "../operations.h"
#include "../results.h"
#include "host.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>

#define NO_LIBUV                                                                                   \
    "cubby: Not supported (ENOTSUP): this runtime has no libuv to share descriptors with"

typedef int open_fn(HANDLE handle);
typedef HANDLE get_fn(int fd);

static int open_own(HANDLE handle)
{
    return _open_osfhandle((intptr_t)handle, _O_NOINHERIT);
}

/* The result is a descriptor for a copy of the handle, in the C library that `adopt` belongs to. */
static int copy_handle(struct call *call, HANDLE handle, open_fn *adopt)
{
    HANDLE self = GetCurrentProcess();
    HANDLE copy;

    /* INVALID_HANDLE_VALUE also stands for this process, so copying it would succeed. */
    if (handle == INVALID_HANDLE_VALUE ||
        !DuplicateHandle(self, handle, self, &copy, 0, FALSE, DUPLICATE_SAME_ACCESS))
        return call_fail_errno(call, EBADF, "the descriptor is not open");
    call->out.number = adopt(copy);
    if (call->out.number >= 0)
        return 0;
    (void)CloseHandle(copy);
    return call_fail_errno(call, EMFILE, "cannot share a descriptor with the runtime");
}

static int descriptor_to_host(struct call *call)
{
    open_fn *adopt = (open_fn *)host_function("uv_open_osfhandle");

    if (adopt == NULL)
        return call_fail(call, ENOTSUP, NO_LIBUV);
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    return copy_handle(call, (HANDLE)_get_osfhandle((int)NUMBER(0)), adopt);
}

static int descriptor_from_host(struct call *call)
{
    get_fn *get = (get_fn *)host_function("uv_get_osfhandle");

    if (get == NULL)
        return call_fail(call, ENOTSUP, NO_LIBUV);
    return copy_handle(call, get((int)NUMBER(0)), open_own);
}

static int descriptor_close(struct call *call)
{
    (void)_close((int)NUMBER(0));
    return 0;
}

const struct operation system_operations[] = {
    {"descriptorToHost", "n", descriptor_to_host, number_to_js, NULL},
    {"descriptorFromHost", "n", descriptor_from_host, number_to_js, NULL},
    {"descriptorClose", "n", descriptor_close, NULL, NULL},
    {0},
};
