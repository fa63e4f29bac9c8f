/*
 * The reasons to skip a base directory. They are lasting facts that every process of the user sees
 * alike. Anything else is an error: skipping on a passing fault would give this process a root of
 * its own.
 */
#include "root/base_dir.h"

#include "os/fd.h"
#include "os/file.h"
#include "os/owned.h"
#include "os/stat.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Each check returns 0 to go on, UNUSABLE, or a negative errno. */
#define UNUSABLE 1

#define OPEN_DACL "its DACL lets other users replace what it holds"

CBY_PRINTF(3) static int unusable(struct cby_base_dir *base, int code, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    (void)vsnprintf(base->why, sizeof(base->why), format, arguments);
    va_end(arguments);
    base->code = code;
    return UNUSABLE;
}

static int fail_errno(const struct cby_base_dir *base, int code, cubby_error **error)
{
    return cby_fail(error, code, CUBBY_REASON_SYSTEM, base->path, "cannot examine %s",
                    cby_step_name(base->step));
}

static void open_prefix(struct cby_base_dir *base, size_t length)
{
    char cut = base->path[length];

    base->path[length] = '\0';
    base->fd = cby_open(length > 0 ? base->path : "/", CBY_O_SEARCH | O_DIRECTORY);
    base->path[length] = cut;
    base->existing = length;
}

/* Opens ever higher ancestors of the base, for as long as opening fails with this errno. */
static void open_ancestor(struct cby_base_dir *base, int code)
{
    size_t length = base->existing;

    while (base->fd < 0 && errno == code && length > 0) {
        while (length > 0 && base->path[--length] != '/')
            continue;
        open_prefix(base, length);
    }
}

/* Explains EACCES. Another user's directory in the way is a reason to skip; our own is an error. */
static int check_unreachable(struct cby_base_dir *base, uid_t user, cubby_error **error)
{
    struct cby_stat status;

    open_ancestor(base, EACCES);
    if (base->fd < 0 || cby_stat_fd(base->fd, &status) < 0)
        return fail_errno(base, errno == ENOENT ? EACCES : errno, error);
    if (cby_access_directory(base->fd, ".", false) < 0) {
        if (errno != EACCES || status.uid == user)
            return fail_errno(base, errno, error);
        return unusable(base, EACCES, "it is out of reach, in a directory of uid %lu",
                        (unsigned long)status.uid);
    }

    /*
     * Every directory up to here can be searched, so the next name must be what refuses, or a link.
     */
    char *next = base->path + base->existing + 1;
    size_t length = strcspn(next, "/");
    char cut = next[length];

    next[length] = '\0';

    int result = cby_stat_at(base->fd, next, &status);

    next[length] = cut;
    if (result < 0)
        return fail_errno(base, errno == ENOENT ? EACCES : errno, error);
    /*
     * Trust EACCES only if the mode explains it: a sandbox may refuse what other processes can use.
     */
    if (status.type != CUBBY_TYPE_SYMLINK && (status.uid == user || (status.mode & 005) == 005))
        return fail_errno(base, EACCES, error);
    return unusable(base, EACCES, "it is out of reach");
}

static int open_base(struct cby_base_dir *base, uid_t user, cubby_error **error)
{
    if (*base->path != '/')
        return unusable(base, EINVAL, "it is a relative path");
    open_prefix(base, strlen(base->path));
    if (cby_step_is_state(base->step))
        open_ancestor(base, ENOENT);
    if (base->fd >= 0)
        return 0;
    switch (errno) {
    case ENOENT:
        return unusable(base, ENOENT, "it is missing");
    case ENOTDIR:
        return unusable(base, ENOTDIR, "it is not a directory");
    case EACCES:
        return check_unreachable(base, user, error);
    default:
        return fail_errno(base, errno, error);
    }
}

static const char *subject(const struct cby_base_dir *base)
{
    return base->path[base->existing] == '\0' ? "it" : "its nearest existing ancestor";
}

static int unusable_owner(struct cby_base_dir *base, const struct cby_stat *status, uid_t user)
{
    return unusable(base, EACCES, "%s is owned by uid %lu, not by you (uid %lu)", subject(base),
                    (unsigned long)status->uid, (unsigned long)user);
}

static int check_private(struct cby_base_dir *base, const struct cby_stat *status, uid_t user)
{
    bool is_state = cby_step_is_state(base->step);

    if (!cby_may_own_state(status->uid, user))
        return unusable_owner(base, status, user);
    if ((status->mode & (is_state ? 002 : 022)) == 0)
        return 0;
    if (CBY_WINDOWS)
        return unusable(base, EACCES, OPEN_DACL);
    return unusable(base, EACCES, "%s is %s (mode %04o)", subject(base),
                    is_state ? "world-writable" : "writable by group or others",
                    (unsigned)status->mode);
}

/* Whoever owns a shared directory, or may write to one that is not sticky, can replace a root. */
static int check_shared(struct cby_base_dir *base, const struct cby_stat *status, uid_t user,
                        cubby_error **error)
{
    bool sticky = (status->mode & S_ISVTX) != 0;
    bool trusted = status->uid == user || status->uid == 0;

    if (!trusted && sticky && cby_owner_is_unmapped(status->uid, &trusted, error) < 0)
        return cby_error_result(error);
    if (!trusted)
        return unusable_owner(base, status, user);
    if (CBY_WINDOWS && (status->mode & 022) != 0)
        return unusable(base, EACCES, OPEN_DACL);
    if ((status->mode & 022) != 0 && !sticky)
        return unusable(base, EACCES,
                        "it is writable by group or others without the sticky bit (mode %04o)",
                        (unsigned)status->mode);
    if (status->uid == user || cby_access_directory(base->fd, ".", true) == 0 || errno == EROFS)
        return 0;
    /*
     * Trust EACCES only if the mode explains it: a sandbox may refuse what other processes can use.
     */
    if (errno != EACCES || (status->mode & 003) == 003)
        return fail_errno(base, errno, error);
    return unusable(base, EACCES, "it is owned by uid %lu, and you (uid %lu) cannot write to it",
                    (unsigned long)status->uid, (unsigned long)user);
}

static int check_access(struct cby_base_dir *base, uid_t user, cubby_error **error)
{
    struct cby_stat status;

    if (cby_stat_fd(base->fd, &status) < 0)
        return fail_errno(base, errno, error);
    if (base->step == CBY_STEP_RUNTIME || cby_step_is_state(base->step))
        return check_private(base, &status, user);
    return check_shared(base, &status, user, error);
}

/*
 * A read-only base is usable if the root is there. The root may be a writable mount of its own, and
 * even a read-only one has flags to test and servers to reach.
 */
static int check_read_only(struct cby_base_dir *base, uid_t user, cubby_error **error)
{
    const char *rest = base->root + base->existing;
    struct cby_stat status;

    if (cby_stat_at(base->fd, rest + strspn(rest, "/"), &status) < 0) {
        if (errno != ENOENT && errno != ENOTDIR)
            return fail_errno(base, errno, error);
    } else if (status.uid == user) {
        return 0;
    }
    return unusable(base, EROFS, "it is on a read-only file system");
}

static int check_volume(struct cby_base_dir *base, uid_t user, cubby_error **error)
{
    if (cby_volume_examine(base->fd, &base->volume) < 0)
        return fail_errno(base, errno, error);
    if (base->volume.ignores_owners)
        return unusable(base, EACCES, "it is on a volume (%s) that ignores owners",
                        base->volume.name);
    if (base->volume.read_only)
        return check_read_only(base, user, error);

    int keeps_modes = base->volume.kind == CBY_VOLUME_LOCAL ? 1 : cby_keeps_modes(base->fd);

    if (keeps_modes < 0)
        return fail_errno(base, errno, error);
    return keeps_modes ? 0
                       : unusable(base, EACCES, "it is on a file system (%s) that ignores modes",
                                  base->volume.name);
}

int cby_base_dir_check(struct cby_base_dir *base, const struct cby_candidates *candidates,
                       enum cby_step step, cubby_error **error)
{
    uid_t user = candidates->user.effective;

    *base = (struct cby_base_dir){.step = step, .state = CBY_BASE_UNSET, .fd = -1};

    int result = cby_candidate_base(candidates, step, &base->path, error);

    if (result < 0 || base->path == NULL)
        return result;
    result = open_base(base, user, error);
    if (result == 0)
        result = check_access(base, user, error);
    if (result == 0)
        result = cby_candidate_root(candidates, step, base->path, &base->root, error);
    if (result == 0)
        result = check_volume(base, user, error);
    base->state = result == 0 ? CBY_BASE_USABLE : CBY_BASE_UNUSABLE;
    return result < 0 ? result : 0;
}

int cby_base_dir_skip(const struct cby_base_dir *base, const struct cby_reporter *reporter,
                      cubby_error **error)
{
    cubby_reason reason = base->code == EINVAL ? CUBBY_REASON_INVALID : CUBBY_REASON_UNSAFE;

    if (base->state == CBY_BASE_UNSET)
        return 0;
    if (base->step == CBY_STEP_PARENT)
        return cby_fail(error, base->code, reason, base->path,
                        "the parent (CUBBY_PARENT) is unusable: %s", base->why);
    if (!CBY_HAS_MANY_BASES)
        return cby_fail(
            error, base->code, reason, base->path,
            "your local application data is unusable: %s; pick a place with CUBBY_PARENT",
            base->why);
    if (base->step == CBY_STEP_TMP)
        return cby_fail(error, base->code, reason, base->path,
                        "there is no usable home, and this last resort is unusable too: %s; pick a "
                        "place with CUBBY_PARENT",
                        base->why);
    return cby_warn(reporter, error, CUBBY_REASON_UNSAFE, base->path, "%s is %s: %s",
                    cby_step_name(base->step), reporter->strict ? "unusable" : "skipped",
                    base->why);
}

int cby_fail_no_home(cubby_error **error)
{
    return cby_fail(error, ENOENT, CUBBY_REASON_SYSTEM, NULL,
                    "the persistent scope needs a usable home; set HOME or XDG_STATE_HOME to a "
                    "directory of yours, or pick a place with CUBBY_PARENT");
}

void cby_base_dir_free(struct cby_base_dir *base)
{
    cby_close(&base->fd);
    free(base->path);
    free(base->root);
    base->path = base->root = NULL;
}
