/* A home counts only if it is the user's own: sudo and containers often leave another's in HOME. */
#include "root/home.h"

#include "os/file.h"
#include "os/stat.h"
#include "os/user.h"

#include <stdlib.h>
#include <string.h>

/* 1 if another user's directory, or a link, is as far as path can be followed. Cuts path short. */
static int is_out_of_reach(uid_t user, char *path)
{
    struct cby_stat status;
    char *slash;

    while (cby_lstat_path(path, &status) < 0) {
        if (errno != EACCES || (slash = strrchr(path, '/')) == path)
            return -1;
        *slash = '\0';
    }
    if (status.type == CUBBY_TYPE_SYMLINK || status.uid == user)
        return status.type == CUBBY_TYPE_SYMLINK;
    if (cby_access_directory(AT_FDCWD, path, false) == 0)
        return 0;
    return errno == EACCES ? 1 : -1;
}

/* Any other EACCES may be a sandbox's. Skipping the home for it would give us a different root. */
static int check_refusal(uid_t user, const char *home, cubby_error **error)
{
    char *path = strdup(home);
    int explained = path != NULL ? is_out_of_reach(user, path) : -1;
    int code = explained < 0 ? errno : EACCES;

    free(path);
    if (explained > 0)
        return 0;
    return cby_fail(error, code, CUBBY_REASON_SYSTEM, home, "cannot examine the home");
}

static int take_if_owned(const struct cby_user *user, const char *path, char **home,
                         cubby_error **error)
{
    struct cby_stat status;

    if (path == NULL || *path != '/')
        return 0;
    if (cby_stat_path(path, &status) < 0) {
        if (errno == ENOENT || errno == ENOTDIR)
            return 0;
        if (errno == EACCES)
            return check_refusal(user->effective, path, error);
        return cby_fail(error, errno, CUBBY_REASON_SYSTEM, path, "cannot examine the home");
    }
    if (status.type != CUBBY_TYPE_DIRECTORY || status.uid != user->effective)
        return 0;
    *home = strdup(path);
    return *home != NULL ? 0 : cby_fail_memory(error);
}

static int take_passwd_home(const struct cby_user *user, char **home, cubby_error **error)
{
    char *listed;

    if (cby_passwd_home(user->named, &listed) < 0)
        return cby_fail(error, errno, CUBBY_REASON_SYSTEM, NULL,
                        "cannot look up the home of uid %lu", (unsigned long)user->named);

    int result = take_if_owned(user, listed, home, error);

    free(listed);
    return result;
}

int cby_user_home(const struct cby_user *user, char **home, cubby_error **error)
{
    *home = NULL;

    int result = take_if_owned(user, cby_getenv("HOME"), home, error);

    return result < 0 || *home != NULL ? result : take_passwd_home(user, home, error);
}
