/* Wrong on purpose, to show that the oracle can fail. Its calls are wrapped like the library's. */
#include "fault/naive.h"

#include "base/error.h"
#include "os/fd.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static int fail(int code, cubby_reason reason, cubby_error **error)
{
    cubby_error *failure = NULL;

    cby_error_set(&failure, code, reason, NULL, "it failed");
    return cby_api_return(NULL, failure, error);
}

static int finish(int result, cubby_error **error)
{
    return result < 0 ? fail(errno, CUBBY_REASON_SYSTEM, error) : 0;
}

static int make(const char *name)
{
    return CBY_RETRY(mkdirat(AT_FDCWD, name, 0700));
}

int naive_swallow(const char *name, cubby_error **error)
{
    return make(name) < 0 && errno != EACCES ? finish(-1, error) : 0;
}

int naive_call_it_busy(const char *name, cubby_error **error)
{
    return make(name) < 0 ? fail(EWOULDBLOCK, CUBBY_REASON_BUSY, error) : 0;
}

int naive_give_up_on_signal(const char *name, cubby_error **error)
{
    return finish(mkdirat(AT_FDCWD, name, 0700), error);
}

int naive_clobber_errno(const char *name, cubby_error **error)
{
    int result = finish(make(name), error);

    errno = 0;
    return result;
}

int naive_keep_quiet(const char *name, cubby_error **error)
{
    (void)error;
    return make(name) < 0 ? -errno : 0;
}

int naive_leak_descriptor(const char *name, cubby_error **error)
{
    int fd = CBY_RETRY(open(".", O_RDONLY));

    if (fd < 0 || CBY_RETRY(mkdirat(fd, name, 0700)) < 0)
        return finish(-1, error);
    cby_close(&fd);
    return 0;
}

int naive_leak_memory(const char *name, cubby_error **error)
{
    char *copy = strdup(name);

    if (copy == NULL || make(copy) < 0)
        return finish(-1, error); // NOLINT(clang-analyzer-unix.Malloc)
    free(copy);
    return 0;
}

int naive_leave_temporary(const char *name, cubby_error **error)
{
    if (make("temporary") < 0)
        return finish(-1, error);
    return finish(CBY_RETRY(renameat(AT_FDCWD, "temporary", AT_FDCWD, name)), error);
}
