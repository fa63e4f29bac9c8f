/* Waiting for the maker of a directory to undo its umask. */
#include "root/half_made.h"

#include "os/clock.h"
#include "os/stat.h"

#include <string.h>

/* An older directory was closed on purpose, or its maker has died. */
#define NEW_SECONDS 2
/* A directory that keeps changing stays new, so its age alone would never end the wait. */
#define LONGEST_WAIT (10 * CBY_SECOND)

static bool is_half_made(const struct cby_stat *status, uid_t user)
{
    int64_t now = cby_wall_now() / CBY_SECOND;

    return status->type == CUBBY_TYPE_DIRECTORY && status->uid == user &&
           (status->mode & 077) == 0 && (status->mode & 0700) != 0700 &&
           status->mtime_seconds >= now - NEW_SECONDS && status->mtime_seconds <= now + NEW_SECONDS;
}

/* 1 once path is no longer half-made, or the wait has run out; 0 if it is absent or hidden. */
static int wait_for_one(const char *path, uid_t user, cubby_error **error)
{
    int64_t deadline = cby_now() + LONGEST_WAIT;
    struct cby_stat status;

    while (cby_stat_path(path, &status) == 0) {
        if (!is_half_made(&status, user) || cby_now() > deadline)
            return 1;
        if (cby_sleep(-1, 5 * CBY_MILLISECOND) < 0)
            break;
    }
    return errno == ENOENT || errno == EACCES
               ? 0
               : cby_fail(error, errno, CUBBY_REASON_SYSTEM, path, "cannot examine the directory");
}

int cby_half_made_wait(char *path, uid_t user, size_t *finished, cubby_error **error)
{
    size_t before = *finished;
    int result = 1;

    for (size_t end = 0; result > 0 && path[end] != '\0';) {
        end += strspn(path + end, "/");
        end += strcspn(path + end, "/");

        char cut = path[end];

        path[end] = '\0';
        result = wait_for_one(path, user, error);
        path[end] = cut;
        if (result > 0 && end > before)
            *finished = end;
    }
    return result < 0 ? result : *finished > before;
}
