/*
 * The reasons to skip a base. They are lasting facts that every process of the user sees alike.
 * Anything else is an error: skipping on a passing fault would give this process a root of its own.
 */
#include "root/base_dir.h"

#include "os/fd.h"
#include "os/file.h"
#include "os/owned.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The steps of a judgement return 0 to go on, UNFIT, or a negative errno. */
#define UNFIT 1

CBY_PRINTF(3) static int unfit(struct cby_site *site, int code, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    (void)vsnprintf(site->why, sizeof(site->why), format, arguments);
    va_end(arguments);
    site->code = code;
    return UNFIT;
}

static int fault(const struct cby_site *site, int code, cubby_error **error)
{
    return cby_fail(error, code, CUBBY_REASON_SYSTEM, site->base, "cannot examine %s",
                    cby_step_name(site->step));
}

static void open_prefix(struct cby_site *site, size_t length)
{
    char cut = site->base[length];

    site->base[length] = '\0';
    site->fd =
        CBY_RETRY(open(length > 0 ? site->base : "/", CBY_O_SEARCH | O_DIRECTORY | O_CLOEXEC));
    site->base[length] = cut;
    site->existing = length;
}

/* Climbs for as long as opening fails with this errno. */
static void open_ancestor(struct cby_site *site, int code)
{
    size_t length = site->existing;

    while (site->fd < 0 && errno == code && length > 0) {
        while (length > 0 && site->base[--length] != '/')
            continue;
        open_prefix(site, length);
    }
}

/* Another user's directory in the way is that user's business; one's own is a fault. */
static int judge_unreachable(struct cby_site *site, uid_t user, cubby_error **error)
{
    struct stat status;

    open_ancestor(site, EACCES);
    if (site->fd < 0 || CBY_RETRY(fstat(site->fd, &status)) < 0)
        return fault(site, errno == ENOENT ? EACCES : errno, error);
    if (CBY_RETRY(faccessat(site->fd, ".", X_OK, AT_EACCESS)) < 0) {
        if (errno != EACCES || status.st_uid == user)
            return fault(site, errno, error);
        return unfit(site, EACCES, "it is out of reach, in a directory of uid %lu",
                     (unsigned long)status.st_uid);
    }

    /* The way is open up to here, so only a link can lead to the obstacle. */
    char *next = site->base + site->existing + 1;
    size_t length = strcspn(next, "/");
    char cut = next[length];

    next[length] = '\0';

    int result = CBY_RETRY(fstatat(site->fd, next, &status, AT_SYMLINK_NOFOLLOW));

    next[length] = cut;
    if (result < 0)
        return fault(site, errno == ENOENT ? EACCES : errno, error);
    /* Believed only when the mode agrees, since a sandbox may answer so for its own reasons. */
    if (!S_ISLNK(status.st_mode) && (status.st_uid == user || (status.st_mode & 005) == 005))
        return fault(site, EACCES, error);
    return unfit(site, EACCES, "it is out of reach");
}

static int open_base(struct cby_site *site, uid_t user, cubby_error **error)
{
    if (*site->base != '/')
        return unfit(site, EINVAL, "it is a relative path");
    open_prefix(site, strlen(site->base));
    if (cby_step_is_state(site->step))
        open_ancestor(site, ENOENT);
    if (site->fd >= 0)
        return 0;
    switch (errno) {
    case ENOENT:
        return unfit(site, ENOENT, "it is missing");
    case ENOTDIR:
        return unfit(site, ENOTDIR, "it is not a directory");
    case EACCES:
        return judge_unreachable(site, user, error);
    default:
        return fault(site, errno, error);
    }
}

static const char *subject(const struct cby_site *site)
{
    return site->base[site->existing] == '\0' ? "it" : "its nearest existing ancestor";
}

static int unfit_owner(struct cby_site *site, const struct stat *status, uid_t user)
{
    return unfit(site, EACCES, "%s is owned by uid %lu, not by you (uid %lu)", subject(site),
                 (unsigned long)status->st_uid, (unsigned long)user);
}

static int judge_private(struct cby_site *site, const struct stat *status, uid_t user)
{
    bool is_state = cby_step_is_state(site->step);

    if (status->st_uid != user)
        return unfit_owner(site, status, user);
    if ((status->st_mode & (is_state ? 002 : 022)) == 0)
        return 0;
    return unfit(site, EACCES, "%s is %s (mode %04o)", subject(site),
                 is_state ? "world-writable" : "writable by group or others",
                 (unsigned)status->st_mode & 07777);
}

/* Whoever owns a shared directory, or may write to one that is not sticky, can replace a root. */
static int judge_shared(struct cby_site *site, const struct stat *status, uid_t user,
                        cubby_error **error)
{
    bool sticky = (status->st_mode & S_ISVTX) != 0;
    bool trusted = status->st_uid == user || status->st_uid == 0;

    if (!trusted && sticky && cby_owner_is_unmapped(status->st_uid, &trusted, error) < 0)
        return cby_recorded(error);
    if (!trusted)
        return unfit_owner(site, status, user);
    if ((status->st_mode & 022) != 0 && !sticky)
        return unfit(site, EACCES,
                     "it is writable by group or others without the sticky bit (mode %04o)",
                     (unsigned)status->st_mode & 07777);
    if (status->st_uid == user ||
        CBY_RETRY(faccessat(site->fd, ".", W_OK | X_OK, AT_EACCESS)) == 0 || errno == EROFS)
        return 0;
    /* Believed only when the mode agrees, since a sandbox may answer so for its own reasons. */
    if (errno != EACCES || (status->st_mode & 003) == 003)
        return fault(site, errno, error);
    return unfit(site, EACCES, "it is owned by uid %lu, and you (uid %lu) cannot write to it",
                 (unsigned long)status->st_uid, (unsigned long)user);
}

static int judge_access(struct cby_site *site, uid_t user, cubby_error **error)
{
    struct stat status;

    if (CBY_RETRY(fstat(site->fd, &status)) < 0)
        return fault(site, errno, error);
    if (site->step == CBY_STEP_RUNTIME || cby_step_is_state(site->step))
        return judge_private(site, &status, user);
    return judge_shared(site, &status, user, error);
}

/* Others may use a root that is there through a writable mount, and skipping would part from them.
 */
static int judge_read_only(struct cby_site *site, uid_t user, cubby_error **error)
{
    const char *rest = site->root + site->existing;
    struct stat status;

    if (CBY_RETRY(fstatat(site->fd, rest + strspn(rest, "/"), &status, AT_SYMLINK_NOFOLLOW)) < 0) {
        if (errno != ENOENT && errno != ENOTDIR)
            return fault(site, errno, error);
    } else if (status.st_uid == user) {
        return cby_fail(error, EROFS, CUBBY_REASON_SYSTEM, site->root,
                        "your root is here, but cannot be written to; mount it writable, or pick "
                        "another place with CUBBY_PARENT");
    }
    return unfit(site, EROFS, "it is on a read-only file system");
}

static int judge_volume(struct cby_site *site, uid_t user, cubby_error **error)
{
    if (cby_volume_examine(site->fd, &site->volume) < 0)
        return fault(site, errno, error);
    if (site->volume.read_only)
        return judge_read_only(site, user, error);

    int keeps_modes = site->volume.kind == CBY_VOLUME_LOCAL ? 1 : cby_keeps_modes(site->fd);

    if (keeps_modes < 0)
        return fault(site, errno, error);
    return keeps_modes ? 0
                       : unfit(site, EACCES, "it is on a file system (%s) that ignores modes",
                               site->volume.name);
}

int cby_site_judge(struct cby_site *site, const struct cby_plan *plan, enum cby_step step,
                   cubby_error **error)
{
    uid_t user = plan->user.effective;

    *site = (struct cby_site){.step = step, .fitness = CBY_SITE_UNSET, .fd = -1};

    int result = cby_plan_base(plan, step, &site->base, error);

    if (result < 0 || site->base == NULL)
        return result;
    result = open_base(site, user, error);
    if (result == 0)
        result = judge_access(site, user, error);
    if (result == 0)
        result = cby_plan_root(plan, step, site->base, &site->root, error);
    if (result == 0)
        result = judge_volume(site, user, error);
    site->fitness = result == 0 ? CBY_SITE_FIT : CBY_SITE_UNFIT;
    return result < 0 ? result : 0;
}

int cby_site_pass_over(const struct cby_site *site, const struct cby_reporter *reporter,
                       cubby_error **error)
{
    cubby_reason reason = site->code == EINVAL ? CUBBY_REASON_INVALID : CUBBY_REASON_UNSAFE;

    if (site->fitness == CBY_SITE_UNSET)
        return 0;
    if (site->step == CBY_STEP_PARENT)
        return cby_fail(error, site->code, reason, site->base,
                        "the parent (CUBBY_PARENT) is unusable: %s", site->why);
    if (site->step == CBY_STEP_TMP)
        return cby_fail(error, site->code, reason, site->base,
                        "there is no usable home, and this last resort is unusable too: %s; pick a "
                        "place with CUBBY_PARENT",
                        site->why);
    return cby_warn(reporter, error, CUBBY_REASON_UNSAFE, site->base, "%s is %s: %s",
                    cby_step_name(site->step), reporter->strict ? "unusable" : "skipped",
                    site->why);
}

int cby_fail_homeless(cubby_error **error)
{
    return cby_fail(error, ENOENT, CUBBY_REASON_SYSTEM, NULL,
                    "the persistent scope needs a usable home; set HOME or XDG_STATE_HOME to a "
                    "directory of yours, or pick a place with CUBBY_PARENT");
}

void cby_site_free(struct cby_site *site)
{
    cby_close(&site->fd);
    free(site->base);
    free(site->root);
    site->base = site->root = NULL;
}
